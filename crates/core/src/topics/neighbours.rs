//! The pairs of articles that are worth comparing, found without looking at every pair.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::profile::Profile;
use crate::audience::heaviest;

const NEIGHBOURS: usize = 20;

/// Of the articles that share a feature, this many on each side are looked at. It keeps the work linear.
const REACH: usize = 100;

/// Each profile with those most like it. Profiles are in the order of time, so the reach is a reach in time.
pub fn likely_pairs(profiles: &[Profile]) -> Vec<(usize, usize)> {
    let mut holders = FxHashMap::<u64, Vec<(usize, f32)>>::default();
    for (at, profile) in profiles.iter().enumerate() {
        profile
            .features()
            .for_each(|(feature, weight)| holders.entry(feature).or_default().push((at, weight)));
    }
    let pairs_of = |(at, profile): (usize, &Profile)| {
        let mut overlaps = FxHashMap::<usize, f32>::default();
        for (feature, weight) in profile.features() {
            let holders = &holders[&feature];
            let own = holders.partition_point(|&(other, _)| other < at);
            for &(other, other_weight) in holders[own.saturating_sub(REACH)..].iter().take(2 * REACH) {
                *overlaps.entry(other).or_default() += weight * other_weight;
            }
        }
        overlaps.remove(&at);
        // The nearest in time wins a tie, so that many copies of one text are all chained together.
        let by_distance = overlaps.into_iter().map(|(other, overlap)| ((other.abs_diff(at), other), overlap));
        heaviest(by_distance, NEIGHBOURS).into_iter().map(move |((_, other), _)| (at, other))
    };
    profiles.par_iter().enumerate().flat_map_iter(pairs_of).collect()
}
