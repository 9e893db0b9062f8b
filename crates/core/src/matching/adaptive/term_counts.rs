//! Counting the terms of a feedback set.

use rustc_hash::FxHashMap;

use crate::corpus::Doc;
use crate::matching::curve::Curve;
use crate::matching::model::sigmoid;
use crate::matching::profile::Profile;
use crate::text::Term;

/// "Top" figures weigh tweets down by their rank. The tweet of this rank weighs half.
const TOP_RANK: f32 = 30.0;

#[derive(Default)]
pub struct AllCounts {
    pub by_term: FxHashMap<Term, TermCounts>,
    /// Of all tweets together. Its supports leave out each tweet's heaviest term, and its heaviest two.
    pub total: TermCounts,
}

#[derive(Clone, Copy, Default)]
pub struct TermCounts {
    pub relevance: Relevance,
    pub top_relevance: Relevance,
    pub tweets: u32,
    /// How many of the tweets would seem on the story without the term. A word that alone brought its tweets
    /// into the feedback set has none.
    pub support: f32,
    /// The same without their heaviest other term too, since `Bill` is no witness for `Gates`.
    pub far_support: f32,
    pub near_misses: u32,
    /// The tweets of the whole feedback set, copies included.
    pub hits: u32,
}

/// The summed relevance of some tweets.
#[derive(Clone, Copy, Default)]
pub struct Relevance {
    pub total: f32,
    greatest: f32,
}

impl AllCounts {
    /// `sample` comes surest first, each tweet with its relevance from 0 to 1. `profile` and `curve` are those that found them.
    pub fn of_sample<'a>(
        sample: impl Iterator<Item = (Doc<'a>, f32)>,
        profile: &Profile,
        curve: Curve,
    ) -> Self {
        let (mut all, mut weights) = (Self::default(), Vec::new());
        for (rank, (doc, relevance)) in sample.enumerate() {
            weights.clear();
            weights.extend(doc.terms().iter().map(|&term| profile.weight(term)));
            let (sum, excess) = (weights.iter().sum::<f32>(), Curve::excess(weights.len()));
            let (heaviest, next) = two_heaviest(&weights);
            // Halved, so that weak support still shows.
            let belief = |sum: f32| sigmoid(curve.log_odds_at(sum.max(0.0), excess) / 2.0);
            let of_new_term = [belief(sum), belief(sum - heaviest)];
            all.total.add(relevance, rank, [of_new_term[1], belief(sum - heaviest - next)]);
            for (&term, &weight) in doc.terms().iter().zip(&weights) {
                let partner = if weight == heaviest { next } else { heaviest };
                let supports = if weight == 0.0 {
                    of_new_term
                } else {
                    [belief(sum - weight), belief(sum - weight - partner)]
                };
                all.by_term.entry(term).or_default().add(relevance, rank, supports);
            }
        }
        all
    }

    pub fn count_near_misses(&mut self, near_misses: &[Doc]) {
        self.total.near_misses = near_misses.len() as u32;
        for &term in near_misses.iter().flat_map(|doc| doc.terms()) {
            self.by_term.entry(term).or_default().near_misses += 1;
        }
    }

    pub fn count_hits(&mut self, hits: &[(Doc, f32)]) {
        for &term in hits.iter().flat_map(|(doc, _)| doc.terms()) {
            self.by_term.entry(term).and_modify(|counts| counts.hits += 1);
        }
    }
}

fn two_heaviest(weights: &[f32]) -> (f32, f32) {
    weights
        .iter()
        .fold((0.0, 0.0), |(heaviest, next), &weight| (weight.max(heaviest), weight.min(heaviest).max(next)))
}

impl TermCounts {
    fn add(&mut self, relevance: f32, rank: usize, [support, far_support]: [f32; 2]) {
        self.relevance.add(relevance);
        self.top_relevance.add(relevance / (1.0 + (rank as f32 / TOP_RANK).powi(2)));
        self.tweets += 1;
        self.support += support;
        self.far_support += far_support;
    }
}

impl Relevance {
    pub fn without_greatest(self) -> f32 {
        self.total - self.greatest
    }

    fn add(&mut self, relevance: f32) {
        self.total += relevance;
        self.greatest = self.greatest.max(relevance);
    }
}
