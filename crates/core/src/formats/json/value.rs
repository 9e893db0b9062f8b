//! JSON that is parsed one level at a time, as it is asked for.
//!
//! Unlike `serde_json::Value`, this keeps numbers digit for digit, survives half an emoji, and builds
//! nothing for the many fields of an export that nobody reads.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserialize, Deserializer, Error, MapAccess, Visitor};
use serde_json::value::RawValue;

/// The text of a valid JSON value. A missing one is `null`.
#[derive(Debug, Clone, Copy)]
pub struct Json<'a>(&'a str);

impl<'a> Json<'a> {
    pub const NULL: Self = Self("null");

    pub fn parse(text: &'a str) -> Option<Self> {
        serde_json::from_str::<&RawValue>(text).ok().map(|raw| Self(raw.get()))
    }

    pub fn source(self) -> &'a str {
        self.0
    }

    pub fn is_null(self) -> bool {
        self.0 == "null"
    }

    pub fn is_true(self) -> bool {
        self.0 == "true"
    }

    pub fn is_object(self) -> bool {
        self.0.starts_with('{')
    }

    pub fn is_array(self) -> bool {
        self.0.starts_with('[')
    }

    pub fn is_nested(self) -> bool {
        self.is_object() || self.is_array()
    }

    /// This value unless it is null, else `other`.
    pub fn or(self, other: Self) -> Self {
        if self.is_null() { other } else { self }
    }

    /// Empty unless this is an object.
    pub fn object(self) -> Object<'a> {
        if self.is_object() { Object::parse(self.0).unwrap_or_default() } else { Object::default() }
    }

    /// Empty unless this is an array.
    pub fn items(self) -> impl Iterator<Item = Self> {
        let items: Option<Vec<&RawValue>> =
            self.is_array().then(|| serde_json::from_str(self.0).ok()).flatten();
        items.into_iter().flatten().map(|raw| Self(raw.get()))
    }

    pub fn objects(self) -> impl Iterator<Item = Object<'a>> {
        self.items().map(Self::object)
    }

    /// A string's content, or a number or boolean as it is written.
    pub fn text(self) -> Option<Cow<'a, str>> {
        match self.0.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
            Some(content) if memchr::memchr(b'\\', content.as_bytes()).is_none() => Some(content.into()),
            Some(_) => serde_json::from_str(self.0).ok().map(|Text(text)| text),
            None => (!self.is_null() && !self.is_nested()).then_some(self.0.into()),
        }
    }

    /// `text`, unless it is empty.
    pub fn string(self) -> Option<String> {
        self.text().filter(|text| !text.is_empty()).map(Cow::into_owned)
    }
}

#[derive(Debug, Clone, Default)]
pub struct Object<'a>(Vec<(Cow<'a, str>, Json<'a>)>);

impl<'a> Object<'a> {
    pub fn parse(text: &'a str) -> serde_json::Result<Self> {
        serde_json::from_str(text)
    }

    pub fn members(&self) -> impl Iterator<Item = (&str, Json<'a>)> {
        self.0.iter().map(|(key, value)| (key.as_ref(), *value))
    }

    pub fn get(&self, key: &str) -> Json<'a> {
        self.members().find(|(name, _)| *name == key).map_or(Json::NULL, |(_, value)| value)
    }

    pub fn has(&self, key: &str) -> bool {
        !self.get(key).is_null()
    }

    /// The value at a path such as `user.screen_name`.
    pub fn at(&self, path: &str) -> Json<'a> {
        match path.split_once('.') {
            Some((key, rest)) => self.get(key).object().at(rest),
            None => self.get(path),
        }
    }

    /// The value at `path` in each object of the list at `list`.
    pub fn each(&self, list: &str, path: &str) -> Vec<String> {
        self.at(list).objects().filter_map(|item| item.at(path).string()).collect()
    }
}

impl<'de> Deserialize<'de> for Object<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::with_capacity(8)))
    }
}

impl<'de> Visitor<'de> for Object<'de> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((Text(key), value)) = map.next_entry::<Text, &RawValue>()? {
            self.0.push((key, Json(value.get())));
        }
        Ok(self)
    }
}

/// A string without its NULs and lone surrogates. serde_json lets those through only as bytes.
struct Text<'a>(Cow<'a, str>);

impl<'de> Deserialize<'de> for Text<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_bytes(Self("".into()))
    }
}

impl<'de> Visitor<'de> for Text<'de> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a string")
    }

    fn visit_borrowed_bytes<E: Error>(self, bytes: &'de [u8]) -> Result<Self, E> {
        str::from_utf8(bytes).map_or_else(|_| self.visit_bytes(bytes), |text| Ok(Self(text.into())))
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Self, E> {
        let mut text = String::with_capacity(bytes.len());
        text.extend(bytes.utf8_chunks().flat_map(|chunk| chunk.valid().split('\0')));
        Ok(Self(text.into()))
    }
}
