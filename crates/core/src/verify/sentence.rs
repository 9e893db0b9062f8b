//! The place in an article that speaks of a claim.

use super::Claim;
use super::weights::TermVector;
use crate::text::{self, Language};

impl Claim {
    /// The body's sentence whose terms are closest to the claim's, the earliest of equals; else the title.
    pub fn best_sentence<'a>(&self, title: &'a str, body: &'a str, language: Language) -> &'a str {
        let closeness =
            |sentence| self.words.cosine(&TermVector::new(text::terms(sentence, language), language));
        let scored = text::sentences(body).into_iter().rev().map(|sentence| (closeness(sentence), sentence));
        let best = scored.filter(|&(cosine, _)| cosine > 0.0).max_by(|a, b| a.0.total_cmp(&b.0));
        best.map_or(title, |(_, sentence)| sentence)
    }
}
