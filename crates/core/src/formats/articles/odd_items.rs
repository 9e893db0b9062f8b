//! A feed that the parser refuses is cut into one feed for each item, so that an odd item costs only itself.

use std::sync::LazyLock;

use regex::Regex;

use crate::formats::json::Object;

/// The root's tag declares the namespaces. It is repeated for each item, so its length is bounded.
const MAX_ROOT_BYTES: usize = 2048;

static ROOT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"<(rss|feed|rdf:RDF)\b[^>]*>").expect("the pattern is valid"));

static ITEM: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"<(item|entry)[\s>]").expect("the pattern is valid"));

/// Nothing for a feed that is cut short, or is none.
pub fn one_feed_each(feed: &str) -> Option<Box<dyn Iterator<Item = String> + '_>> {
    if feed.starts_with('{') {
        let alone = |item: &str| {
            format!(r#"{{"version": "https://jsonfeed.org/version/1.1", "title": "", "items": [{item}]}}"#)
        };
        return Some(Box::new(
            Object::parse(feed).ok()?.get("items").items().map(move |item| alone(item.source())),
        ));
    }
    let root = ROOT.captures(feed).filter(|root| root[0].len() <= MAX_ROOT_BYTES)?;
    let (open, close) = match &root[1] {
        "rss" => (format!("{}<channel>", &root[0]), "</channel></rss>".to_owned()),
        name => (root[0].to_owned(), format!("</{name}>")),
    };
    let end = feed.rfind(&format!("</{}>", &root[1]))?;
    let starts = Vec::from_iter(ITEM.find_iter(&feed[..end]).map(|found| found.start()).chain([end]));
    Some(Box::new((1..starts.len()).map(move |next| {
        let item = &feed[starts[next - 1]..starts[next]];
        let end = ["</item>", "</entry>"].iter().find_map(|tag| Some(item.rfind(tag)? + tag.len()));
        format!("{open}{}{close}", &item[..end.unwrap_or(item.len())])
    })))
}
