//! One example's features.

use serde::{Deserialize, Serialize};

use super::vector;

/// A few dense columns (an embedding, some counts), then any number of columns that are mostly zero (words).
/// The rows of one dataset have the same number of dense columns.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub(super) dense: Vec<f32>,
    /// Positive values by rising column, counted from the start of the whole row.
    pub(super) sparse: Vec<(u32, f32)>,
}

impl Row {
    /// Sparse columns are numbered from zero and placed after the dense ones. They may come in any order;
    /// repeats add up, and only positive values are kept.
    pub fn new(dense: Vec<f32>, sparse: impl IntoIterator<Item = (u32, f32)>) -> Self {
        let offset = dense.len() as u32;
        let mut sparse: Vec<_> = sparse
            .into_iter()
            .filter(|&(_, value)| value > 0.0)
            .map(|(column, value)| (column + offset, value))
            .collect();
        sparse.sort_by_key(|&(column, _)| column);
        sparse.dedup_by(|repeat, kept| {
            let same = repeat.0 == kept.0;
            if same {
                kept.1 += repeat.1;
            }
            same
        });
        Self { dense, sparse }
    }

    pub fn dense(values: Vec<f32>) -> Self {
        Self::new(values, [])
    }

    pub fn sparse(entries: impl IntoIterator<Item = (u32, f32)>) -> Self {
        Self::new(Vec::new(), entries)
    }

    /// Every dense column and every sparse one that is set, with its value.
    pub fn entries(&self) -> impl Iterator<Item = (usize, f32)> {
        let sparse = self.sparse.iter().map(|&(column, value)| (column as usize, value));
        self.dense.iter().copied().enumerate().chain(sparse)
    }

    pub(super) fn width(&self) -> usize {
        self.sparse.last().map_or(self.dense.len(), |&(column, _)| column as usize + 1)
    }

    pub(super) fn get(&self, column: u32) -> f32 {
        self.dense.get(column as usize).copied().unwrap_or_else(|| {
            let found = self.sparse.binary_search_by_key(&column, |&(column, _)| column);
            found.map_or(0.0, |index| self.sparse[index].1)
        })
    }

    /// The dot product with `weights`. Columns past them were never seen in training, and count for nothing.
    pub(super) fn weigh(&self, weights: &[f32]) -> f32 {
        let known =
            self.sparse.iter().filter_map(|&(column, value)| Some(weights.get(column as usize)? * value));
        vector::dot(&self.dense, weights) + known.sum::<f32>()
    }

    /// `weights += factor * self`
    pub(super) fn add_to(&self, weights: &mut [f32], factor: f32) {
        vector::add_scaled(weights, factor, &self.dense);
        for &(column, value) in &self.sparse {
            weights[column as usize] += factor * value;
        }
    }

    pub(super) fn squared_length(&self) -> f32 {
        self.entries().map(|(_, value)| value * value).sum()
    }
}

/// Rows kept for measuring distances to them.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Landmarks {
    rows: Vec<Row>,
    squared_lengths: Vec<f32>,
}

impl Landmarks {
    pub fn new<'a>(rows: impl IntoIterator<Item = &'a Row>) -> Self {
        let rows: Vec<Row> = rows.into_iter().cloned().collect();
        Self { squared_lengths: rows.iter().map(Row::squared_length).collect(), rows }
    }

    /// The squared Euclidean distance from `row` to each landmark, in order.
    pub fn squared_distances(&self, row: &Row) -> impl Iterator<Item = f32> {
        let mut spread = vec![0.0; row.width()];
        row.add_to(&mut spread, 1.0);
        let own = row.squared_length();
        let pairs = self.rows.iter().zip(&self.squared_lengths);
        pairs.map(move |(landmark, length)| (own + length - 2.0 * landmark.weigh(&spread)).max(0.0))
    }
}
