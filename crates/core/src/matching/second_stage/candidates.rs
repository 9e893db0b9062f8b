//! The posts that words find for an article. Most have no chance, so each is drafted once and only its chance is kept.

use super::judge::Judge;
use crate::corpus::{Doc, Pool};

/// From this chance by its words, a candidate is sampled apart, and is evidence that can outdate a fit.
pub const LIKELY: f32 = 0.05;

/// Ascending by key, each with its chance of being on the story by its words.
#[derive(Default)]
pub struct Candidates<'a>(pub(super) Vec<(Doc<'a>, f32)>);

impl Candidates<'_> {
    /// About how many of the wanted ones are on the story. Unlike a count, it owes nothing to a fit's neighbours.
    pub fn promise(&self, is_wanted: impl Fn(Doc) -> bool) -> f32 {
        self.0
            .iter()
            .filter(|&&(doc, chance)| chance >= LIKELY && is_wanted(doc))
            .map(|(_, chance)| chance)
            .sum()
    }
}

impl Judge<'_> {
    pub fn candidates<'a>(&self, pool: &Pool<'a>) -> Candidates<'a> {
        let posts = self.stage.description.candidates(self.first, pool);
        Candidates(posts.map(|(doc, post)| (doc, self.chance_by_words(&post))).collect())
    }
}
