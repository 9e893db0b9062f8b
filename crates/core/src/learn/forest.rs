//! Trees that vote: a single decision tree, or Breiman's random forest.

use rand::distr::Distribution;
use rand::distr::weighted::WeightedIndex;
use serde::{Deserialize, Serialize};

use super::dataset::Sample;
use super::split::Target;
use super::tree::{Shape, Tree};
use super::vector::add_scaled;
use super::{Dataset, Row, seeded};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Forest {
    classes: usize,
    trees: Vec<Tree>,
}

impl Forest {
    pub(super) fn single(data: &Dataset, max_depth: usize, min_leaf: usize) -> Self {
        let classes = data.classes;
        let targets: Vec<_> =
            data.samples.iter().map(|sample| target(sample, classes, sample.weight)).collect();
        let shape = Shape { classes, max_depth, min_leaf, column_share: 1.0 };
        Self { classes, trees: vec![Tree::grow(&targets, &shape, &mut seeded())] }
    }

    /// Each tree sees a bootstrap sample, and each of its nodes about the square root of the columns.
    /// Weights set the chance of being drawn: in leaves that are nearly pure they would have no say.
    pub(super) fn random(data: &Dataset, trees: usize, min_leaf: usize) -> Self {
        let (classes, size) = (data.classes, data.samples.len());
        let column_share = (data.columns.max(1) as f32).sqrt().recip();
        let shape = Shape { classes, max_depth: usize::MAX, min_leaf, column_share };
        let mut random = seeded();
        let Ok(chances) = WeightedIndex::new(data.samples.iter().map(|sample| sample.weight)) else {
            return Self { classes, trees: Vec::new() };
        };
        let grow = |_| {
            let mut draws = vec![0.0; size];
            (0..size).for_each(|_| draws[chances.sample(&mut random)] += 1.0);
            let drawn = data.samples.iter().zip(draws).filter(|&(_, times)| times > 0.0);
            let targets: Vec<_> = drawn.map(|(sample, times)| target(sample, classes, times)).collect();
            Tree::grow(&targets, &shape, &mut random)
        };
        Self { classes, trees: (0..trees).map(grow).collect() }
    }

    pub(super) fn votes(&self, row: &Row) -> Vec<f32> {
        let mut votes = vec![0.0; self.classes];
        self.trees.iter().for_each(|tree| add_scaled(&mut votes, 1.0, tree.leaf(row)));
        votes
    }
}

fn target<'a>(sample: &Sample<'a>, classes: usize, weight: f32) -> Target<'a> {
    let values = (0..classes).map(|class| f32::from(class == sample.class)).collect();
    Target { row: sample.row, values, weight }
}
