//! A term that may enter a profile, with how common it is.

use crate::corpus::Usage;
use crate::matching::uses::Uses;
use crate::text::{self, Language, Term};

const WORDS_PER_TWEET: f32 = 15.0;

/// Rarer terms than this are all alike: the built-in lists know little of them.
const LEAST_FREQUENCY: f32 = 3e-7;

#[derive(Debug, Clone, Copy)]
pub struct Candidate {
    pub term: Term,
    pub uses: Uses,
    /// The share of all tweets that should have it, by the built-in frequencies.
    pub expected: f32,
    /// How many tweets of the pool have it.
    pub in_pool: f32,
}

impl Candidate {
    pub fn new(term: Term, uses: Uses, language: Language) -> Self {
        let frequency = text::frequency(term, language).max(LEAST_FREQUENCY);
        Self { term, uses, expected: -(-WORDS_PER_TWEET * frequency).exp_m1(), in_pool: 0.0 }
    }

    pub fn counted_in(self, usage: Usage) -> Self {
        Self { in_pool: usage.frequency(self.term) as f32, ..self }
    }

    pub fn rarity(&self) -> f32 {
        -self.expected.ln()
    }
}
