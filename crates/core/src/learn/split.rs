//! Finding the best question for a node of a tree.
//!
//! A split is judged by how much it lowers the squared error of the targets. With a one for the right class
//! and zeros elsewhere that is Gini impurity, so classification and boosting share this search.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Row;
use super::vector::add_scaled;

/// A row, and the number for each class that a tree should give it.
pub struct Target<'a> {
    pub row: &'a Row,
    pub values: Vec<f32>,
    pub weight: f32,
}

/// Is this column above this threshold?
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Split {
    column: u32,
    threshold: f32,
}

impl Split {
    pub fn is_above(&self, row: &Row) -> bool {
        row.get(self.column) > self.threshold
    }
}

/// The weighted sum of some targets.
#[derive(Clone)]
pub struct Sum {
    pub values: Vec<f32>,
    pub weight: f32,
}

impl Sum {
    pub fn of(targets: &[&Target], classes: usize) -> Self {
        let mut sum = Self { values: vec![0.0; classes], weight: 0.0 };
        targets.iter().for_each(|target| sum.add(target));
        sum
    }

    fn add(&mut self, target: &Target) {
        add_scaled(&mut self.values, target.weight, &target.values);
        self.weight += target.weight;
    }

    /// The fall in squared error when `part` is split off.
    fn gain(&self, part: &Sum) -> f32 {
        let share = part.weight / self.weight;
        let surplus = part.values.iter().zip(&self.values).map(|(part, all)| (part - share * all).powi(2));
        surplus.sum::<f32>() / (part.weight * (1.0 - share)).max(f32::EPSILON)
    }
}

/// The best split that leaves `min_leaf` rows on each side, over a share of the columns that `seed` picks.
pub fn best(
    targets: &[&Target],
    total: &Sum,
    min_leaf: usize,
    column_share: f32,
    seed: u64,
) -> Option<Split> {
    let limit = (f64::from(column_share) * u64::MAX as f64) as u64;
    let picked = |column: u32| xxh3_64_with_seed(&column.to_le_bytes(), seed) <= limit;
    let (mut best, mut best_gain) = (None, -1.0);
    let mut above = total.clone();
    // Each cell is a column, a value, and the position of its target. A sparse column omits its zeros.
    let mut scan = |cells: &mut [(u32, f32, u32)]| {
        cells.sort_unstable_by(|a, b| b.1.total_cmp(&a.1));
        above.values.fill(0.0);
        above.weight = 0.0;
        for (rank, &(column, value, target)) in cells.iter().enumerate().take(targets.len() - min_leaf) {
            above.add(targets[target as usize]);
            let next = cells.get(rank + 1).map_or(0.0, |cell| cell.1);
            let threshold = value.midpoint(next);
            if threshold < value && rank + 1 >= min_leaf {
                let gain = total.gain(&above);
                if gain > best_gain {
                    (best, best_gain) = (Some(Split { column, threshold }), gain);
                }
            }
        }
    };
    let mut cells = Vec::new();
    for column in (0..targets[0].row.dense.len() as u32).filter(|&column| picked(column)) {
        cells.extend(targets.iter().zip(0..).map(|(target, at)| (column, target.row.get(column), at)));
        scan(&mut cells);
        cells.clear();
    }
    for (target, at) in targets.iter().zip(0..) {
        let set = target.row.sparse.iter().filter(|&&(column, _)| picked(column));
        cells.extend(set.map(|&(column, value)| (column, value, at)));
    }
    cells.sort_unstable_by_key(|cell| cell.0);
    cells.chunk_by_mut(|a, b| a.0 == b.0).filter(|cells| cells.len() >= min_leaf).for_each(scan);
    best
}
