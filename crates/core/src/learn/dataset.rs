//! Labelled rows to learn from.

use super::Row;

#[derive(Debug, Clone, Copy)]
pub(super) struct Sample<'a> {
    pub row: &'a Row,
    pub class: usize,
    pub weight: f32,
}

/// Rows with their classes, which are numbered from zero. A class may have no rows.
#[derive(Debug, Clone)]
pub struct Dataset<'a> {
    pub(super) samples: Vec<Sample<'a>>,
    pub(super) classes: usize,
    pub(super) columns: usize,
}

impl<'a> Dataset<'a> {
    /// Every example's class must be below `classes`.
    pub fn new(examples: impl IntoIterator<Item = (&'a Row, usize)>, classes: usize) -> Self {
        let samples: Vec<_> =
            examples.into_iter().map(|(row, class)| Sample { row, class, weight: 1.0 }).collect();
        let columns = samples.iter().map(|sample| sample.row.width()).max().unwrap_or(0);
        Self { samples, classes, columns }
    }

    /// Gives every class the same total weight, so that a small one is not given up for a large one.
    pub fn balanced(mut self) -> Self {
        let totals = self.class_weights();
        let fair_share = totals.iter().sum::<f32>() / self.classes as f32;
        for sample in &mut self.samples {
            sample.weight *= fair_share / totals[sample.class];
        }
        self
    }

    pub(super) fn class_weights(&self) -> Vec<f32> {
        let mut totals = vec![0.0; self.classes];
        for sample in &self.samples {
            totals[sample.class] += sample.weight;
        }
        totals
    }

    /// The logarithm of each class's weight: log-odds before anything is known of a row.
    pub(super) fn log_priors(&self) -> Vec<f32> {
        self.class_weights().iter().map(|weight| weight.max(f32::MIN_POSITIVE).ln()).collect()
    }
}

impl Sample<'_> {
    /// For learners that tell one class from the rest: +1 inside `class` or -1 outside, and the weight.
    /// As in LIBLINEAR, a rest of several classes is not weighted.
    pub fn side(&self, class: usize, classes: usize) -> (f32, f32) {
        match self.class == class {
            true => (1.0, self.weight),
            false if classes == 2 => (-1.0, self.weight),
            false => (-1.0, 1.0),
        }
    }

    /// The gradient of the cross-entropy in the scores that gave these probabilities.
    pub fn error(&self, mut probabilities: Vec<f32>) -> Vec<f32> {
        probabilities[self.class] -= 1.0;
        probabilities
    }
}
