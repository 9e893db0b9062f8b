//! A fitted matcher.

use serde::{Deserialize, Serialize};

use super::model::Model;
use super::search::search;
use crate::corpus::{Doc, Pool, TweetKey};
use crate::text::Language;

/// Holds all that its scores depend on, so they stay the same as tweets come and go.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Matcher {
    pub(crate) model: Model,
    pub(crate) language: Language,
    pub(crate) threshold: f32,
    pub(crate) count_threshold: f32,
    pub(crate) training_size: u32,
    pub(crate) sources: Box<[TweetKey]>,
}

impl Matcher {
    /// The score from which a text is relevant. Above zero.
    pub fn threshold(&self) -> f32 {
        self.threshold
    }

    /// The score from which a tweet of the stream is counted. Never below `threshold`.
    pub fn count_threshold(&self) -> f32 {
        self.count_threshold
    }

    /// How many different texts it learnt from.
    pub fn training_size(&self) -> usize {
        self.training_size as usize
    }

    /// Ascending. Every word that the model took from tweets is in one of these.
    pub fn sources(&self) -> &[TweetKey] {
        &self.sources
    }

    pub fn score(&self, doc: Doc) -> f32 {
        self.model.score(doc.terms())
    }

    /// Exactly the docs that score at least `count_threshold`, in no fixed order.
    pub fn search<'a>(&self, pool: &Pool<'a>) -> Vec<(Doc<'a>, f32)> {
        search(&self.model, pool, self.count_threshold)
    }
}

pub(crate) fn keys<'a>(docs: impl IntoIterator<Item = Doc<'a>>) -> Box<[TweetKey]> {
    let mut keys: Vec<_> = docs.into_iter().map(Doc::key).collect();
    keys.sort_unstable();
    keys.dedup();
    keys.into()
}
