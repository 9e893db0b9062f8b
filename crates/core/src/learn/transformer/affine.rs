//! Weights with a bias, as a dense layer or as the scales of a layer normalisation.
//!
//! A `slopes` is the loss's slope by each value. Each step back adds its own slopes to `gradient`, and returns its input's.

use half::f16;
use serde::{Deserialize, Serialize};

use crate::learn::matrix::{add_product, product, rows_of};
use crate::learn::vector::{add_scaled, dot};

/// BERT's.
const EPSILON: f32 = 1e-12;

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(from = "Stored", into = "Stored")]
pub struct Affine {
    /// A dense layer has a row for each input.
    pub weights: Vec<f32>,
    pub bias: Vec<f32>,
}

/// In half precision.
type Stored = [Vec<[u8; 2]>; 2];

impl From<Affine> for Stored {
    fn from(Affine { weights, bias }: Affine) -> Self {
        [weights, bias]
            .map(|values| values.into_iter().map(|value| f16::from_f32(value).to_le_bytes()).collect())
    }
}

impl From<Stored> for Affine {
    fn from(stored: Stored) -> Self {
        let [weights, bias] =
            stored.map(|values| values.into_iter().map(|value| f16::from_le_bytes(value).to_f32()).collect());
        Self { weights, bias }
    }
}

/// Rows at a mean of zero and a deviation of one, with the factor that each took.
pub struct Standardized {
    values: Vec<f32>,
    factors: Vec<f32>,
}

impl Affine {
    fn inputs(&self) -> usize {
        self.weights.len() / self.bias.len()
    }

    pub fn dense(&self, input: &[f32]) -> Vec<f32> {
        let mut output = self.bias.repeat(input.len() / self.inputs());
        add_product(&mut output, rows_of(input, self.inputs()), rows_of(&self.weights, self.bias.len()));
        output
    }

    pub fn dense_back(&self, input: &[f32], slopes: &[f32], gradient: &mut Self) -> Vec<f32> {
        let outputs = self.bias.len();
        slopes.chunks(outputs).for_each(|row| add_scaled(&mut gradient.bias, 1.0, row));
        add_product(
            &mut gradient.weights,
            rows_of(input, self.inputs()).transposed(),
            rows_of(slopes, outputs),
        );
        product(rows_of(slopes, outputs), rows_of(&self.weights, outputs).transposed())
    }

    pub fn normalize(&self, mut values: Vec<f32>) -> (Vec<f32>, Standardized) {
        let (width, ones) = (self.bias.len(), vec![1.0; self.bias.len()]);
        let (mut output, mut factors) = (Vec::with_capacity(values.len()), Vec::new());
        for row in values.chunks_mut(width) {
            add_scaled(row, -dot(row, &ones) / width as f32, &ones);
            let factor = 1.0 / (dot(row, row) / width as f32 + EPSILON).sqrt();
            row.iter_mut().for_each(|value| *value *= factor);
            let scaled = row.iter().zip(&self.weights).zip(&self.bias);
            output.extend(scaled.map(|((value, weight), bias)| value * weight + bias));
            factors.push(factor);
        }
        (output, Standardized { values, factors })
    }

    pub fn normalize_back(
        &self,
        standardized: &Standardized,
        mut slopes: Vec<f32>,
        gradient: &mut Self,
    ) -> Vec<f32> {
        let width = self.bias.len();
        let rows = standardized.values.chunks(width).zip(&standardized.factors);
        for (slopes, (row, factor)) in slopes.chunks_mut(width).zip(rows) {
            add_scaled(&mut gradient.bias, 1.0, slopes);
            gradient
                .weights
                .iter_mut()
                .zip(&*slopes)
                .zip(row)
                .for_each(|((sum, slope), value)| *sum += slope * value);
            let mean = dot(slopes, &self.weights) / width as f32;
            slopes.iter_mut().zip(&self.weights).for_each(|(slope, weight)| *slope *= weight);
            let along = dot(slopes, row) / width as f32;
            slopes
                .iter_mut()
                .zip(row)
                .for_each(|(slope, value)| *slope = factor * (*slope - mean - value * along));
        }
        slopes
    }
}
