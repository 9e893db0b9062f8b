//! Counting who says what in a crowd.

use rustc_hash::FxHashMap;

use super::Curve;
use crate::corpus::Doc;
use crate::matching::model::sigmoid;
use crate::matching::profile::Profile;
use crate::text::Term;

/// The voice of this rank, by score, has half a say in the core.
const CORE_RANK: f32 = 30.0;

#[derive(Default)]
pub struct Tallies {
    pub by_term: FxHashMap<Term, Tally>,
    /// Of all voices together. Its supports leave out each voice's heaviest term, and its heaviest two.
    pub total: Tally,
}

#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub say: Say,
    pub core_say: Say,
    pub voices: u32,
    /// How many of the voices would seem on the story without the term. A word that alone brought its tweets
    /// into the crowd has none.
    pub support: f32,
    /// The same without their heaviest other term too, since `Bill` is no witness for `Gates`.
    pub far_support: f32,
    /// The voices of the fringe.
    pub fringe: u32,
    /// The crowd's tweets, copies included.
    pub hits: u32,
}

#[derive(Clone, Copy, Default)]
pub struct Say {
    pub total: f32,
    loudest: f32,
}

impl Tallies {
    /// `voices` come surest first, each with its say. `profile` and `curve` are those that found them.
    pub fn of_voices<'a>(
        voices: impl Iterator<Item = (Doc<'a>, f32)>,
        profile: &Profile,
        curve: Curve,
    ) -> Self {
        let (mut tallies, mut weights) = (Self::default(), Vec::new());
        for (rank, (doc, say)) in voices.enumerate() {
            weights.clear();
            weights.extend(doc.terms().iter().map(|&term| profile.weight(term)));
            let (sum, excess) = (weights.iter().sum::<f32>(), Curve::excess(weights.len()));
            let (heaviest, next) = two_heaviest(&weights);
            // Halved, so that weak support still shows.
            let belief = |sum: f32| sigmoid(curve.log_odds_at(sum.max(0.0), excess) / 2.0);
            let of_new_term = [belief(sum), belief(sum - heaviest)];
            tallies.total.hear(say, rank, [of_new_term[1], belief(sum - heaviest - next)]);
            for (&term, &weight) in doc.terms().iter().zip(&weights) {
                let partner = if weight == heaviest { next } else { heaviest };
                let supports = if weight == 0.0 {
                    of_new_term
                } else {
                    [belief(sum - weight), belief(sum - weight - partner)]
                };
                tallies.by_term.entry(term).or_default().hear(say, rank, supports);
            }
        }
        tallies
    }

    pub fn count_fringe(&mut self, fringe: &[Doc]) {
        self.total.fringe = fringe.len() as u32;
        for &term in fringe.iter().flat_map(|doc| doc.terms()) {
            self.by_term.entry(term).or_default().fringe += 1;
        }
    }

    pub fn count_hits(&mut self, hits: &[(Doc, f32)]) {
        for &term in hits.iter().flat_map(|(doc, _)| doc.terms()) {
            self.by_term.entry(term).and_modify(|tally| tally.hits += 1);
        }
    }
}

fn two_heaviest(weights: &[f32]) -> (f32, f32) {
    weights
        .iter()
        .fold((0.0, 0.0), |(heaviest, next), &weight| (weight.max(heaviest), weight.min(heaviest).max(next)))
}

impl Tally {
    fn hear(&mut self, say: f32, rank: usize, [support, far_support]: [f32; 2]) {
        self.say.add(say);
        self.core_say.add(say / (1.0 + (rank as f32 / CORE_RANK).powi(2)));
        self.voices += 1;
        self.support += support;
        self.far_support += far_support;
    }
}

impl Say {
    pub fn less_loudest(self) -> f32 {
        self.total - self.loudest
    }

    fn add(&mut self, say: f32) {
        self.total += say;
        self.loudest = self.loudest.max(say);
    }
}
