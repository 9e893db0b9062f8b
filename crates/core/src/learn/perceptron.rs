//! A multi-layer perceptron with one hidden layer of rectified units, trained by stochastic gradient descent.
//! A step touches only the columns that its row has set. Rows should have a length near one.

use rand::RngExt;
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use super::dataset::Sample;
use super::vector::{add_scaled, dot, softmax};
use super::{Dataset, Row, seeded};

const PASSES: usize = 12;
/// A small set takes more passes, to make at least this many steps.
const MIN_STEPS: usize = 5_000;
/// The learning rate falls from this to zero.
const FIRST_RATE: f32 = 0.05;
/// Bounds the step of an example from a rare class, which would otherwise throw the weights far off.
const MAX_STEP: f32 = 0.25;
const INITIAL_SPREAD: f32 = 0.1;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Perceptron {
    /// By column, then by hidden unit.
    input: Vec<Vec<f32>>,
    hidden_biases: Vec<f32>,
    /// By class, then by hidden unit.
    output: Vec<Vec<f32>>,
    output_biases: Vec<f32>,
}

impl Perceptron {
    pub(super) fn fit(data: &Dataset, hidden_units: usize) -> Self {
        let mut random = seeded();
        let mut layer = |size| -> Vec<Vec<f32>> {
            let mut weight = || random.random_range(-INITIAL_SPREAD..INITIAL_SPREAD);
            (0..size).map(|_| (0..hidden_units).map(|_| weight()).collect()).collect()
        };
        let mut network = Self {
            input: layer(data.columns),
            hidden_biases: vec![0.0; hidden_units],
            output: layer(data.classes),
            output_biases: vec![0.0; data.classes],
        };
        let mut samples = data.samples.clone();
        let passes = PASSES.max(MIN_STEPS / samples.len().max(1));
        for pass in 0..passes {
            let rate = FIRST_RATE * (1.0 - pass as f32 / passes as f32);
            samples.shuffle(&mut random);
            samples.iter().for_each(|sample| network.learn(sample, (rate * sample.weight).min(MAX_STEP)));
        }
        network
    }

    pub(super) fn scores(&self, row: &Row) -> Vec<f32> {
        self.outputs(&self.hidden(row))
    }

    fn hidden(&self, row: &Row) -> Vec<f32> {
        let mut sums = self.hidden_biases.clone();
        for (column, value) in row.entries().take_while(|&(column, _)| column < self.input.len()) {
            add_scaled(&mut sums, value, &self.input[column]);
        }
        sums.into_iter().map(|sum| sum.max(0.0)).collect()
    }

    fn outputs(&self, hidden: &[f32]) -> Vec<f32> {
        self.output
            .iter()
            .zip(&self.output_biases)
            .map(|(weights, bias)| dot(weights, hidden) + bias)
            .collect()
    }

    fn learn(&mut self, sample: &Sample, step: f32) {
        let hidden = self.hidden(sample.row);
        let errors = sample.error(softmax(self.outputs(&hidden)));
        let mut blame = vec![0.0; hidden.len()];
        for (weights, &error) in self.output.iter_mut().zip(&errors) {
            add_scaled(&mut blame, error, weights);
            add_scaled(weights, -step * error, &hidden);
        }
        add_scaled(&mut self.output_biases, -step, &errors);
        blame.iter_mut().zip(&hidden).for_each(|(blame, &unit)| *blame *= f32::from(unit > 0.0));
        add_scaled(&mut self.hidden_biases, -step, &blame);
        for (column, value) in sample.row.entries() {
            add_scaled(&mut self.input[column], -step * value, &blame);
        }
    }
}
