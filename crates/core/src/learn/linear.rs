//! The model that logistic regression, the linear SVM and naive Bayes all end in.

use serde::{Deserialize, Serialize};

use super::Row;

/// A class's score is its bias plus the row's dot product with its weights.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Linear {
    /// By class, then by column.
    pub weights: Vec<Vec<f32>>,
    pub biases: Vec<f32>,
}

impl Linear {
    pub fn scores(&self, row: &Row) -> Vec<f32> {
        self.weights.iter().zip(&self.biases).map(|(weights, bias)| row.weigh(weights) + bias).collect()
    }
}

impl FromIterator<(Vec<f32>, f32)> for Linear {
    fn from_iter<I: IntoIterator<Item = (Vec<f32>, f32)>>(classes: I) -> Self {
        let (weights, biases) = classes.into_iter().unzip();
        Self { weights, biases }
    }
}
