//! The articles that are most like each one, found without looking at every pair.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::profile::Profile;
use crate::audience::heaviest;
use crate::text::Term;

const NEIGHBOURS: usize = 20;

/// Of the articles that share a term, this many on each side are looked at. It keeps the work linear.
const REACH: usize = 100;

/// Profiles are in the order of time, so the reach is a reach in time.
pub struct Neighbours<'a> {
    profiles: &'a [Profile],
    holders: FxHashMap<Term, Vec<(usize, f32)>>,
}

impl<'a> Neighbours<'a> {
    pub fn among(profiles: &'a [Profile]) -> Self {
        let mut holders = FxHashMap::<Term, Vec<(usize, f32)>>::default();
        for (at, profile) in profiles.iter().enumerate() {
            profile
                .terms
                .iter()
                .for_each(|&(term, weight)| holders.entry(term).or_default().push((at, weight)));
        }
        Self { profiles, holders }
    }

    /// For each of these positions, those most like it, with their cosines.
    pub fn of_each(&self, positions: &[usize]) -> Vec<Vec<(usize, f32)>> {
        positions.par_iter().map(|&at| self.of(at)).collect()
    }

    fn of(&self, at: usize) -> Vec<(usize, f32)> {
        let mut overlaps = FxHashMap::<usize, f32>::default();
        for (term, weight) in &self.profiles[at].terms {
            let holders = &self.holders[term];
            let own = holders.partition_point(|&(other, _)| other < at);
            for &(other, other_weight) in holders[own.saturating_sub(REACH)..].iter().take(2 * REACH) {
                *overlaps.entry(other).or_default() += weight * other_weight;
            }
        }
        overlaps.remove(&at);
        // The nearest in time wins a tie, so that many copies of one text are all chained together.
        let by_distance = overlaps.into_iter().map(|(other, overlap)| ((other.abs_diff(at), other), overlap));
        heaviest(by_distance, NEIGHBOURS).into_iter().map(|((_, other), overlap)| (other, overlap)).collect()
    }
}
