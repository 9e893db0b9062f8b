//! What the article itself says about each term. Every feature is scaled to lie near -2..2.
//!
//! The language, the size of the pool and whether there is a body are left out on purpose. The calibrator
//! tells its labelled sets apart by them, and then does worse on a new one.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::prominence::{insistence, prominence};
use super::seed::{Candidate, Seed};
use crate::text::Term;

/// The built-in frequencies count for as much as a pool of this many tweets.
const BUILT_IN_TWEETS: f32 = 1000.0;

/// Counts and years, which unrelated stories share by chance.
static NUMBERS: LazyLock<FxHashSet<Term>> =
    LazyLock::new(|| (0..=2100).map(|number| Term::of(&number.to_string())).collect());

/// The candidates, each measured against the others. "Local" blends the pool's frequencies with the built-in ones.
pub struct View<'a> {
    candidates: &'a [Candidate],
    linking: f32,
    /// Of the terms, by their prominence. Low for an article in everyday words.
    mean_rarity: f32,
    /// From 0 with no tweets, to 1 in a pool whose frequencies can be trusted.
    informed: f32,
    rarity: Vec<f32>,
    pub local_rarity: Vec<f32>,
    /// The logarithm of how much commoner a term is in the pool than in the language.
    lift: Vec<f32>,
    prominence: Vec<f32>,
    pub local_prominence: Vec<f32>,
    insistence: Vec<f32>,
    most_prominent: f32,
    /// Low for a bare headline, high for a long article.
    breadth: f32,
}

impl<'a> View<'a> {
    pub const FEATURES: usize = 25;

    pub fn new(candidates: &'a [Candidate], seed: &Seed) -> Self {
        let in_pool =
            |c: &Candidate| (c.in_pool + c.expected * BUILT_IN_TWEETS) / (seed.pool_size + BUILT_IN_TWEETS);
        let rarity: Vec<f32> = candidates.iter().map(Candidate::rarity).collect();
        let local_rarity: Vec<f32> =
            candidates.iter().map(|c| -((in_pool(c) + c.expected) / 2.0).ln()).collect();
        let linking = seed.linking.len();
        let prominent = prominence(candidates, &rarity, linking);
        Self {
            candidates,
            linking: linking as f32,
            mean_rarity: prominent.iter().zip(&local_rarity).map(|(p, r)| p * p * r).sum(),
            informed: seed.pool_size / (seed.pool_size + BUILT_IN_TWEETS),
            lift: candidates.iter().map(|c| (in_pool(c) / c.expected).ln()).collect(),
            local_prominence: prominence(candidates, &local_rarity, linking),
            insistence: insistence(candidates, &rarity, linking),
            most_prominent: prominent.iter().copied().fold(f32::EPSILON, f32::max),
            breadth: prominent.iter().sum::<f32>().max(1.0).ln(),
            prominence: prominent,
            rarity,
            local_rarity,
        }
    }

    pub fn terms(&self) -> Vec<Term> {
        self.candidates.iter().map(|candidate| candidate.term).collect()
    }

    pub fn features(&self, at: usize) -> [f32; View::FEATURES] {
        let Candidate { term, uses, .. } = self.candidates[at];
        [
            self.local_prominence[at] * self.local_rarity[at] / 2.0,
            1.0,
            f32::from(uses.in_title),
            f32::from(uses.in_lead),
            (uses.in_body as f32 + 1.0).ln() / 2.0,
            2.0 * (uses.in_linking.saturating_sub(1) as f32 / (self.linking + 2.0)).sqrt(),
            f32::from(NUMBERS.contains(&term)),
            (self.rarity[at] - 6.0) / 3.0,
            (self.rarity[at] - 7.0).max(0.0) / 3.0,
            (self.local_rarity[at] - 6.0) / 3.0,
            self.lift[at].max(0.0) / 3.0,
            2.0 * self.prominence[at].sqrt(),
            2.0 * self.local_prominence[at].sqrt(),
            2.0 * self.insistence[at].sqrt(),
            self.prominence[at] / self.most_prominent,
            self.breadth - 1.0,
            uses.as_name as f32 / (uses.as_name + uses.as_word + 1) as f32 * 2.0,
            f32::from(uses.as_verb > 0),
            uses.place.map_or(0.0, |place| 4.0 / (place as f32 + 3.0)),
            self.informed,
            self.lift[at].min(0.0) / 1.5,
            f32::from(uses.in_linking > 0),
            2.0 * self.insistence[at],
            (self.mean_rarity - 7.0) / 2.0,
            (self.lift[at].max(0.0) / 3.0) * self.insistence[at].sqrt() * 2.0,
        ]
    }
}
