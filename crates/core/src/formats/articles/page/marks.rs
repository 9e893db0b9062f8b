//! What a page says of itself for machines: its `<meta>` tags, and its article in schema.org's JSON-LD.

use dom_query::Document;
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::{letters, one_line};

/// Larger JSON-LD is a catalogue, and would take many times its size in memory.
const MAX_JSON_BYTES: usize = 1 << 20;

pub struct Marks {
    /// By the letters of their names, which sites punctuate freely. The first of a name stands.
    metas: FxHashMap<String, String>,
    /// Articles come first, and then the page that holds them.
    things: Vec<Value>,
}

impl Marks {
    pub fn of(document: &Document) -> Self {
        let mut metas = FxHashMap::default();
        for meta in document.select("meta[content]").nodes() {
            let names = ["property", "name", "itemprop"].into_iter().filter_map(|key| meta.attr(key));
            for (name, content) in names.filter_map(|name| Some((name, decoded(&meta.attr("content")?)?))) {
                metas.entry(letters(&name)).or_insert(content);
            }
        }
        let (mut things, mut bytes) = (Vec::new(), 0);
        for script in document.select("script[type='application/ld+json']").nodes() {
            // Templates leave line breaks in strings, which JSON forbids.
            let json = script.text().replace(char::is_control, " ");
            bytes += json.len();
            let values = serde_json::Deserializer::from_str(&json).into_iter();
            values
                .take_while(|_| bytes <= MAX_JSON_BYTES)
                .map_while(Result::ok)
                .for_each(|value| gather(value, &mut things));
        }
        things.sort_by_key(|thing| (!is_article(thing), !is_a(thing, "Page")));
        Self { metas, things }
    }

    pub fn meta(&self, name: &str) -> Option<&str> {
        self.metas.get(&letters(name)).map(String::as_str)
    }

    /// Of those that the page has, in the order of `names`.
    pub fn metas<'a>(&'a self, names: &'a str) -> impl Iterator<Item = &'a str> {
        names.split_whitespace().filter_map(|name| self.meta(name))
    }

    /// A property of the article. One that is a person or an organisation gives its name.
    pub fn property(&self, key: &str) -> Vec<String> {
        let own = self.things.iter().filter(|thing| is_article(thing) || is_a(thing, "Page"));
        let value = own.map(|thing| &thing[key]).find(|value| !value.is_null());
        let named = |value: &Value| {
            let is_it = |thing: &&Value| thing["@id"].is_string() && thing["@id"] == value["@id"];
            let name = value.as_str().or(value["name"].as_str());
            decoded(name.or_else(|| self.things.iter().find(is_it)?["name"].as_str())?)
        };
        value.into_iter().flat_map(each).take(20).filter_map(named).collect()
    }

    pub fn site_names(&self) -> Vec<String> {
        let sites = self.things.iter().filter(|thing| is_a(thing, "WebSite") || is_a(thing, "Organization"));
        let names = sites
            .take(20)
            .filter_map(|site| site["name"].as_str())
            .chain(self.metas("og:site_name application-name"));
        names.filter_map(decoded).chain(self.property("publisher")).collect()
    }
}

fn gather(value: Value, things: &mut Vec<Value>) {
    match value {
        Value::Array(values) => values.into_iter().for_each(|value| gather(value, things)),
        Value::Object(mut thing) => {
            ["@graph", "mainEntity"]
                .iter()
                .filter_map(|key| thing.remove(*key))
                .for_each(|inner| gather(inner, things));
            things.push(thing.into());
        }
        _ => {}
    }
}

fn each(value: &Value) -> &[Value] {
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice)
}

fn is_a(thing: &Value, ending: &str) -> bool {
    each(&thing["@type"]).iter().filter_map(Value::as_str).any(|kind| kind.ends_with(ending))
}

fn is_article(thing: &Value) -> bool {
    ["Article", "Posting", "Report", "Review"].iter().any(|ending| is_a(thing, ending))
}

fn decoded(text: &str) -> Option<String> {
    one_line(&html_escape::decode_html_entities(text))
}
