//! The encoder's vectors for posts and articles. Each is worked out once, for all the articles that need it.

use std::sync::Arc;

use quick_cache::sync::Cache;
use rustc_hash::FxHashMap;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::vector::Vector;
use crate::corpus::{Doc, TweetKey, Version};
use crate::learn::encoder::{EncoderId, Encoders, is_multilingual};
use crate::text::Language;

/// About 50 MB.
const CACHED: usize = 100_000;

/// Gives the texts of posts, in order. `None` stands for one that is gone.
pub type Texts<'a> = &'a (dyn Fn(&[Doc]) -> Vec<Option<String>> + Sync);

pub struct Meanings {
    pub encoder: EncoderId,
    model: Arc<Encoders>,
    by_text: Cache<u64, Arc<Vector>>,
    by_post: Cache<(TweetKey, Version), Arc<Vector>>,
}

impl Meanings {
    pub fn of(model: Arc<Encoders>) -> Self {
        Self { encoder: model.id(), model, by_text: Cache::new(CACHED), by_post: Cache::new(CACHED) }
    }

    pub fn request_multilingual(&self) -> bool {
        self.model.request_multilingual()
    }

    pub fn has_multilingual(&self) -> bool {
        self.model.has_multilingual()
    }

    fn encode(&self, texts: &[(&str, Language)]) -> Vec<Option<Vec<f32>>> {
        if texts.iter().any(|&(_, language)| is_multilingual([(language, 1)])) {
            self.request_multilingual();
        }
        // A thread of rayon's would take on other work while it waits for the encoder's, until its stack is full.
        let embed = || Encoders::embed_if_any(Some(&self.model), texts).ok();
        let found = std::thread::scope(|scope| scope.spawn(embed).join().ok().flatten()).unwrap_or_default();
        found.into_iter().map(|embedding| Some(embedding?.vector)).collect()
    }

    /// `None` for a text whose language has no encoder at hand.
    pub fn of_texts(&self, texts: &[(&str, Language)]) -> Vec<Option<Arc<Vector>>> {
        let texts = Vec::from_iter(texts.iter().map(|&(text, language)| (own_words(text), language)));
        let key =
            |(text, language): &(String, Language)| xxh3_64_with_seed(text.as_bytes(), *language as u64);
        let keys = Vec::from_iter(texts.iter().map(key));
        let mut found =
            FxHashMap::from_iter(keys.iter().filter_map(|key| Some((*key, self.by_text.get(key)?))));
        let missing =
            keys.iter().copied().zip(texts.iter().map(|(text, language)| (text.as_str(), *language)));
        let missing = FxHashMap::from_iter(missing.filter(|(key, _)| !found.contains_key(key)));
        let (new_keys, new_texts): (Vec<_>, Vec<_>) = missing.into_iter().unzip();
        let encoded = if new_texts.is_empty() { Vec::new() } else { self.encode(&new_texts) };
        for (key, values) in new_keys.into_iter().zip(encoded) {
            let Some(vector) = values.map(|values| Arc::new(Vector::of(&values))) else { continue };
            self.by_text.insert(key, vector.clone());
            found.insert(key, vector);
        }
        keys.iter().map(|key| found.get(key).cloned()).collect()
    }

    pub fn of_posts(&self, docs: &[Doc], texts: Texts) -> Vec<Option<Arc<Vector>>> {
        let key = |doc: Doc| (doc.key(), doc.version());
        let mut found = Vec::from_iter(docs.iter().map(|&doc| self.by_post.get(&key(doc))));
        let missing = Vec::from_iter((0..docs.len()).filter(|&at| found[at].is_none()));
        if missing.is_empty() {
            return found;
        }
        let read = texts(&Vec::from_iter(missing.iter().map(|&at| docs[at])));
        let (places, read): (Vec<_>, Vec<_>) = missing
            .iter()
            .zip(&read)
            .filter_map(|(&at, text)| Some((at, (text.as_deref()?, docs[at].language()))))
            .unzip();
        for (at, vector) in places.into_iter().zip(self.of_texts(&read)) {
            vector.iter().for_each(|vector| self.by_post.insert(key(docs[at]), vector.clone()));
            found[at] = vector;
        }
        found
    }
}

/// Without links and a retweet's prefix, so that copies share one vector.
fn own_words(text: &str) -> String {
    let mut words = Vec::from_iter(text.split_whitespace().filter(|word| !word.starts_with("http")));
    while let ["RT", handle, ..] = words[..]
        && handle.starts_with('@')
    {
        words.drain(..2);
    }
    words.join(" ")
}
