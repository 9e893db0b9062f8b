//! The terms of the article and of the tweets that link it.

use super::prominence::prominence;
use super::uses::{self, Uses};
use crate::corpus::{Doc, Pool};
use crate::matching::{Evidence, TooLittle, Training, voices};
use crate::text::{self, Language, Term};

const MOST_TERMS: usize = 120;
const MOST_LINKING: usize = 100;

const WORDS_PER_TWEET: f32 = 15.0;

/// Rarer terms than this are all alike: the built-in lists know little of them.
const LEAST_FREQUENCY: f32 = 3e-7;

/// A term that may enter the profile.
#[derive(Debug, Clone, Copy)]
pub struct Candidate {
    pub term: Term,
    pub uses: Uses,
    /// The share of all tweets that should have it, by the built-in frequencies.
    pub expected: f32,
    /// How many tweets of the pool have it.
    pub in_pool: f32,
}

pub struct Seed<'a> {
    pub candidates: Vec<Candidate>,
    /// One for each voice.
    pub linking: Vec<Doc<'a>>,
    pub has_text: bool,
    pub pool_size: f32,
}

impl Candidate {
    pub fn new(term: Term, uses: Uses, language: Language) -> Self {
        let frequency = text::frequency(term, language).max(LEAST_FREQUENCY);
        Self { term, uses, expected: -(-WORDS_PER_TWEET * frequency).exp_m1(), in_pool: 0.0 }
    }

    pub fn counted_in(self, pool: &Pool) -> Self {
        Self { in_pool: pool.frequency(self.term) as f32, ..self }
    }

    pub fn rarity(&self) -> f32 {
        -self.expected.ln()
    }
}

impl<'a> Seed<'a> {
    pub fn gather(evidence: &Evidence<'a>, training: Training) -> Result<Self, TooLittle> {
        let (title, body) = evidence.text_for(training);
        let mut uses = uses::of_article(title, body, evidence.language);
        let has_text = !uses.is_empty();
        let mut linking = evidence.linking_for(training);
        linking.extend(evidence.marked(true));
        let linking = voices::sample(linking, MOST_LINKING);
        for &term in linking.iter().flat_map(|doc| doc.terms()) {
            uses.entry(term).or_default().in_linking += 1;
        }
        if uses.is_empty() {
            return Err(TooLittle::NoWords(training));
        }

        let mut all: Vec<_> =
            uses.into_iter().map(|(term, uses)| Candidate::new(term, uses, evidence.language)).collect();
        all.sort_unstable_by_key(|candidate| candidate.term);
        if all.len() > MOST_TERMS {
            let rarities: Vec<f32> = all.iter().map(Candidate::rarity).collect();
            let mut ranked: Vec<_> =
                prominence(&all, &rarities, linking.len()).into_iter().zip(all).collect();
            ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
            all = ranked.into_iter().take(MOST_TERMS).map(|(_, candidate)| candidate).collect();
        }
        let candidates = all.into_iter().map(|candidate| candidate.counted_in(&evidence.pool)).collect();
        Ok(Self { candidates, linking, has_text, pool_size: evidence.pool.len() as f32 })
    }
}
