//! From a term's features to its weight: a linear model, beside a small hidden layer.

use serde::{Deserialize, Serialize};

use crate::learn::vector::{add_scaled, dot};
use crate::matching::model::sigmoid;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Network {
    /// The linear weights; then for each hidden unit, its weights and that of its output.
    pub parameters: Vec<f32>,
}

impl Network {
    pub fn size(features: usize, hidden_units: usize) -> usize {
        features + hidden_units * (features + 1)
    }

    /// Above zero.
    pub fn weigh(&self, features: &[f32]) -> f32 {
        let (linear, units) = self.parameters.split_at(features.len());
        let units = units.chunks_exact(features.len() + 1).filter_map(<[f32]>::split_last);
        let hidden: f32 = units.map(|(output, weights)| output * squash(dot(weights, features))).sum();
        softplus(dot(linear, features) + hidden)
    }

    /// Adds to `gradient` that of `slope` times the weight, which `weigh` gave for these features.
    pub fn differentiate(&self, features: &[f32], weight: f32, slope: f32, gradient: &mut [f32]) {
        let (width, slope) = (features.len(), slope * -(-weight).exp_m1());
        let (linear, units) = gradient.split_at_mut(width);
        add_scaled(linear, slope, features);
        for (unit, gradient) in
            self.parameters[width..].chunks_exact(width + 1).zip(units.chunks_exact_mut(width + 1))
        {
            let activity = squash(dot(&unit[..width], features));
            let steepness = (1.0 - activity * activity).max(0.0).sqrt().powi(3);
            add_scaled(&mut gradient[..width], slope * unit[width] * steepness, features);
            gradient[width] += slope * activity;
        }
    }
}

/// Shaped as tanh, and much quicker.
fn squash(input: f32) -> f32 {
    input / (1.0 + input * input).sqrt()
}

pub fn softplus(input: f32) -> f32 {
    input.max(0.0) - sigmoid(input.abs()).ln()
}
