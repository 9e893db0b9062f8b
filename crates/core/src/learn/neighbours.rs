//! k-nearest neighbours by Euclidean distance.

use serde::{Deserialize, Serialize};

use super::row::Landmarks;
use super::{Dataset, Row};

/// Every class has this, since a few neighbours who agree are no certainty.
const FREE_VOTE: f32 = 0.5;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Neighbours {
    k: usize,
    classes: usize,
    examples: Landmarks,
    /// Each example's class and its vote: the root of its weight, or one rare neighbour would outvote the rest.
    votes: Vec<(usize, f32)>,
}

impl Neighbours {
    pub(super) fn fit(data: &Dataset, k: usize) -> Self {
        Self {
            k: k.min(data.samples.len()),
            classes: data.classes,
            examples: Landmarks::new(data.samples.iter().map(|sample| sample.row)),
            votes: data.samples.iter().map(|sample| (sample.class, sample.weight.sqrt())).collect(),
        }
    }

    pub(super) fn votes(&self, row: &Row) -> Vec<f32> {
        let mut nearest: Vec<_> = self.examples.squared_distances(row).zip(&self.votes).collect();
        nearest.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut votes = vec![FREE_VOTE; self.classes];
        for &(_, &(class, weight)) in &nearest[..self.k] {
            votes[class] += weight;
        }
        votes
    }
}
