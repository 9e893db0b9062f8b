//! Thresholds that need no labels: those that let only a few unrelated texts pass.
//!
//! The stored tweets cannot stand for unrelated text, since many may be about the article. So the texts are
//! made up, of words drawn at their built-in frequencies.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::matching::model::Model;
use crate::text::{self, Language, Term};

const TEXTS: usize = 20_000;

/// How many of them may pass as relevant, and how many may be counted.
const MAY_PASS: usize = 20;
const MAY_COUNT: usize = 1;

/// In terms. The texts take these lengths in turn.
const LENGTHS: [usize; 10] = [2, 3, 4, 5, 6, 7, 8, 10, 12, 18];

/// About half of a text's words are kept as terms.
const WORDS_PER_TERM: f32 = 2.0;

/// Stands for every term that the model does not know.
const UNKNOWN: Term = Term(0);

pub struct Thresholds {
    pub scoring: f32,
    pub counting: f32,
}

pub fn thresholds(model: &Model, language: Language) -> Thresholds {
    let mut slots = vec![UNKNOWN; TEXTS / LENGTHS.len() * LENGTHS.iter().sum::<usize>()];
    let total = slots.len();
    for &(term, _) in model.profile.entries() {
        // Seeded by the term, so that it lands in the same texts whatever else the model knows.
        let mut random = Xoshiro256PlusPlus::seed_from_u64(term.0);
        let occurrences =
            text::frequency(term, language) * WORDS_PER_TERM * total as f32 + random.random::<f32>();
        (0..occurrences as usize).for_each(|_| slots[random.random_range(0..total)] = term);
    }
    let mut rest = slots.as_slice();
    let texts = LENGTHS.iter().cycle().map_while(|&length| rest.split_off(..length));
    let mut scores: Vec<f32> = texts.map(|terms| model.score(terms)).collect();
    scores.sort_unstable_by(|a, b| b.total_cmp(a));
    Thresholds { scoring: scores[MAY_PASS].next_up(), counting: scores[MAY_COUNT].next_up() }
}
