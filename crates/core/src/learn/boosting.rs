//! Stochastic gradient boosting of the cross-entropy (Friedman 2002).
//!
//! One tree a round serves all classes, where Friedman grows one for each, so the time hardly depends on
//! their number.

use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use super::split::Target;
use super::tree::{Shape, Tree};
use super::vector::{add_scaled, softmax};
use super::{Dataset, Row, seeded};

/// How far a round moves the log-odds against its tree's mean error.
const STEP: f32 = 0.6;
const DEPTH: usize = 6;
const COLUMN_SHARE: f32 = 0.1;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Boosted {
    priors: Vec<f32>,
    trees: Vec<Tree>,
}

impl Boosted {
    pub(super) fn fit(data: &Dataset, rounds: usize) -> Self {
        let priors = data.log_priors();
        let shape =
            Shape { classes: data.classes, max_depth: DEPTH, min_leaf: 1, column_share: COLUMN_SHARE };
        let mut scored: Vec<_> = data.samples.iter().map(|sample| (sample, priors.clone())).collect();
        let mut random = seeded();
        let round = |_| {
            scored.shuffle(&mut random);
            let half = scored[scored.len() / 2..].iter().map(|(sample, scores)| Target {
                row: sample.row,
                values: sample.error(softmax(scores.clone())),
                weight: sample.weight,
            });
            let tree = Tree::grow(&half.collect::<Vec<_>>(), &shape, &mut random);
            for (sample, scores) in &mut scored {
                add_scaled(scores, -STEP, tree.leaf(sample.row));
            }
            tree
        };
        Self { trees: (0..rounds).map(round).collect(), priors }
    }

    pub(super) fn scores(&self, row: &Row) -> Vec<f32> {
        let mut scores = self.priors.clone();
        self.trees.iter().for_each(|tree| add_scaled(&mut scores, -STEP, tree.leaf(row)));
        scores
    }
}
