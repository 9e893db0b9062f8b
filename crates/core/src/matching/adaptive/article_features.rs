//! The calibrator's inputs that come from the article. Every feature is scaled to lie near -2..2.
//!
//! The language, the size of the pool and whether there is a body are left out on purpose. The calibrator
//! tells its labelled sets apart by them, and then does worse on a new one.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::candidate::Candidate;
use super::prominence::{insistence, prominence};
use super::seed::Seed;
use crate::matching::features::features;
use crate::text::Term;

/// The built-in frequencies count for as much as a pool of this many tweets.
const BUILT_IN_TWEETS: f32 = 1000.0;

/// Counts and years, which unrelated stories share by chance.
static NUMBERS: LazyLock<FxHashSet<Term>> =
    LazyLock::new(|| (0..=2100).map(|number| Term::of(&number.to_string())).collect());

features! {
    pub struct ArticleFeatures {
        /// A rough weight that needs no fitting. It comes first.
        salience: f32,
        constant: f32,
        in_title: f32,
        in_lead: f32,
        uses_in_body: f32,
        /// Of the linking tweets, the share that has it.
        share_of_linking: f32,
        is_number: f32,
        /// In the language.
        rarity: f32,
        /// The part of its rarity above that of an everyday word.
        high_rarity: f32,
        local_rarity: f32,
        /// How much commoner it is in the pool than in the language.
        lift_above: f32,
        prominence: f32,
        local_prominence: f32,
        root_of_insistence: f32,
        /// Against that of the article's most prominent term.
        relative_prominence: f32,
        /// Low for a bare headline, high for a long article.
        breadth: f32,
        written_as_name: f32,
        written_as_verb: f32,
        /// High for the first words of the article.
        earliness: f32,
        trust_in_pool: f32,
        /// How much rarer it is in the pool than in the language.
        lift_below: f32,
        in_linking: f32,
        insistence: f32,
        /// Of the article's terms.
        mean_rarity: f32,
        /// High for a term that the article repeats and the pool has unusually often.
        lifted_insistence: f32,
    }
}

/// The candidates, each measured against the others. "Local" blends the pool's frequencies with the built-in ones.
pub struct ArticleTerms<'a> {
    candidates: &'a [Candidate],
    linking: f32,
    /// Of the terms, by their prominence. Low for an article in everyday words.
    mean_rarity: f32,
    /// From 0 with no tweets, to 1 in a pool whose frequencies can be trusted.
    trust_in_pool: f32,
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

impl<'a> ArticleTerms<'a> {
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
            trust_in_pool: seed.pool_size / (seed.pool_size + BUILT_IN_TWEETS),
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

    pub fn features(&self, at: usize) -> ArticleFeatures {
        let Candidate { term, uses, .. } = self.candidates[at];
        ArticleFeatures {
            salience: self.local_prominence[at] * self.local_rarity[at] / 2.0,
            constant: 1.0,
            in_title: f32::from(uses.in_title),
            in_lead: f32::from(uses.in_lead),
            uses_in_body: (uses.in_body as f32 + 1.0).ln() / 2.0,
            share_of_linking: 2.0 * (uses.in_linking.saturating_sub(1) as f32 / (self.linking + 2.0)).sqrt(),
            is_number: f32::from(NUMBERS.contains(&term)),
            rarity: (self.rarity[at] - 6.0) / 3.0,
            high_rarity: (self.rarity[at] - 7.0).max(0.0) / 3.0,
            local_rarity: (self.local_rarity[at] - 6.0) / 3.0,
            lift_above: self.lift[at].max(0.0) / 3.0,
            prominence: 2.0 * self.prominence[at].sqrt(),
            local_prominence: 2.0 * self.local_prominence[at].sqrt(),
            root_of_insistence: 2.0 * self.insistence[at].sqrt(),
            relative_prominence: self.prominence[at] / self.most_prominent,
            breadth: self.breadth - 1.0,
            written_as_name: uses.as_name as f32 / (uses.as_name + uses.as_word + 1) as f32 * 2.0,
            written_as_verb: f32::from(uses.as_verb > 0),
            earliness: uses.place.map_or(0.0, |place| 4.0 / (place as f32 + 3.0)),
            trust_in_pool: self.trust_in_pool,
            lift_below: self.lift[at].min(0.0) / 1.5,
            in_linking: f32::from(uses.in_linking > 0),
            insistence: 2.0 * self.insistence[at],
            mean_rarity: (self.mean_rarity - 7.0) / 2.0,
            lifted_insistence: (self.lift[at].max(0.0) / 3.0) * self.insistence[at].sqrt() * 2.0,
        }
    }
}
