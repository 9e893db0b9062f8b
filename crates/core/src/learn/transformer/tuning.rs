//! Fine-tuning the last layers, with a head that gives each class a score.
//!
//! The head is fitted first, on the layers as they are. A random one would spoil them with its first steps (Kumar et al., 2022).

use rand::seq::SliceRandom;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::affine::Affine;
use super::layer::Layer;
use super::{Tokens, Transformer};
use crate::learn::vector::{add_scaled, dot, scale, softmax};
use crate::learn::{Adam, Dataset, Row, logistic, seeded};

/// With `MOST_TOKENS`, this bounds the memory.
const MOST_LAYERS: usize = 6;

/// That go forward and back at once.
const MOST_TOKENS: usize = 640;

pub(super) const BATCH: usize = 16;
const EPOCHS: usize = 3;
const RATE: f32 = 1e-4;

/// Low, so that the head is unsure at first and leaves the layers something to learn.
const HEAD_COST: f32 = 0.5;

/// The share of labels that is taken to be chance, so that the model does not grow certain.
const SMOOTHING: f32 = 0.1;
const HEAD_RATE: f32 = 3e-3;

/// The share of the steps in which the rate rises. It then falls to nothing.
const WARM_UP: f32 = 0.1;

/// How often the held-out examples are tried, and after how many tries in a row without gain training stops.
const TRIALS: usize = 8;
const PATIENCE: usize = 3;

/// Of two models whose errors are within this ratio the later is kept, since the held-out examples are few.
const NEAR_TIE: f32 = 1.05;

pub struct Example {
    pub tokens: Tokens,
    pub class: usize,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Tuned {
    pub(super) layers: Vec<Layer>,
    pub(super) head: Affine,
}

/// What the steps lower: the cross-entropy, with each class's score raised by the logarithm of its share (Menon et al., 2021).
/// The model then takes all classes to be equally common, without the jolts of a heavy weight on a rare one.
pub(super) struct Loss {
    pub log_shares: Vec<f32>,
}

impl Loss {
    fn of(examples: &[&Example], classes: usize) -> Self {
        Self { log_shares: shares(examples, classes).into_iter().map(f32::ln).collect() }
    }

    pub fn probabilities(&self, mut scores: Vec<f32>) -> Vec<f32> {
        add_scaled(&mut scores, 1.0, &self.log_shares);
        softmax(scores)
    }

    pub fn targets(&self, class: usize) -> Vec<f32> {
        let mut targets = Vec::from_iter(self.log_shares.iter().map(|log_share| SMOOTHING * log_share.exp()));
        targets[class] += 1.0 - SMOOTHING;
        targets
    }
}

fn shares(examples: &[&Example], classes: usize) -> Vec<f32> {
    let mut shares = vec![0.0; classes];
    examples.iter().for_each(|example| shares[example.class] += 1.0 / examples.len() as f32);
    shares
}

impl Tuned {
    /// Returns the model as it was when it did best on `held_out`. `watch` is told the share of the steps that is done,
    /// and can stop them.
    pub fn fit<Stop>(
        base: &Transformer,
        (train, held_out): (&[&Example], &[&Example]),
        classes: usize,
        watch: &(dyn Fn(f32) -> Result<(), Stop> + Sync),
    ) -> Result<Self, Stop> {
        let mut model = Self::with_fitted_head(base, train, classes, &|| watch(0.0))?;
        let (mut best, mut least_error, mut failures) = (model.clone(), f32::INFINITY, 0);
        let (loss, mut gradient) = (Loss::of(train, classes), model.zeroed());
        let mut adams = Vec::from_iter(gradient.values_mut().iter().map(|values| Adam::new(values.len())));
        let (mut random, mut order) = (seeded(), Vec::new());
        for _ in 0..EPOCHS {
            let start = order.len();
            order.extend(train);
            order[start..].shuffle(&mut random);
        }
        let steps = order.len().div_ceil(BATCH);
        for (step, batch) in order.chunks(BATCH).enumerate() {
            let done = step as f32 / steps as f32;
            watch(done)?;
            parts(batch).for_each(|part| model.add_gradient(base, &loss, part, &mut gradient));
            let pace = ((done + 1.0 / steps as f32) / WARM_UP).min((1.0 - done) / (1.0 - WARM_UP));
            model.descend(&mut gradient, &mut adams, pace);
            if (step + 1) * TRIALS / steps > step * TRIALS / steps {
                let error = model.error(base, held_out);
                failures += 1;
                if error < least_error * NEAR_TIE {
                    (best, least_error, failures) = (model.clone(), error.min(least_error), 0);
                } else if failures == PATIENCE {
                    break;
                }
            }
        }
        Ok(best)
    }

    fn with_fitted_head<Stop>(
        base: &Transformer,
        examples: &[&Example],
        classes: usize,
        watch: &dyn Fn() -> Result<(), Stop>,
    ) -> Result<Self, Stop> {
        let mut rows = Vec::new();
        for part in parts(examples) {
            watch()?;
            rows.extend(base.encode(&tokens(part)).into_iter().map(Row::dense));
        }
        let data =
            Dataset::new(rows.iter().zip(examples).map(|(row, example)| (row, example.class)), classes);
        let fitted = logistic::fit(&data.balanced(), HEAD_COST);
        let weights =
            (0..base.norm.bias.len()).flat_map(|input| fitted.weights.iter().map(move |class| class[input]));
        let layers = base.layers[base.layers.len().saturating_sub(MOST_LAYERS)..].to_vec();
        Ok(Self { layers, head: Affine { weights: weights.collect(), bias: fitted.biases } })
    }

    /// For each text, one for each class.
    pub fn probabilities(&self, base: &Transformer, texts: &[&Tokens]) -> Vec<Vec<f32>> {
        base.encode_with(&self.layers, texts).iter().map(|vector| softmax(self.head.dense(vector))).collect()
    }

    /// The Brier score, to which one sure mistake adds no more than one. A rare class weighs more, but not so much that
    /// its few examples decide.
    fn error(&self, base: &Transformer, examples: &[&Example]) -> f32 {
        let shares = shares(examples, self.head.bias.len());
        let error = |(mut found, example): (Vec<f32>, &&Example)| {
            found[example.class] -= 1.0;
            dot(&found, &found) / shares[example.class].sqrt()
        };
        parts(examples)
            .flat_map(|part| self.probabilities(base, &tokens(part)))
            .zip(examples)
            .map(error)
            .sum()
    }

    pub(super) fn add_gradient(
        &self,
        base: &Transformer,
        loss: &Loss,
        examples: &[&Example],
        gradient: &mut Self,
    ) {
        let ((shape, mut states), mut traces) =
            (base.below(self.layers.len(), &tokens(examples)), Vec::new());
        for layer in &self.layers {
            let (output, trace) = layer.forward(states, &shape);
            states = output;
            traces.push(trace);
        }
        let mut slopes = Vec::with_capacity(states.len());
        for (mut vector, example) in shape.sums(&states).into_iter().zip(examples) {
            let length = dot(&vector, &vector).sqrt();
            scale(&mut vector, 1.0 / length);
            let mut errors = loss.probabilities(self.head.dense(&vector));
            add_scaled(&mut errors, -1.0, &loss.targets(example.class));
            scale(&mut errors, 1.0 / BATCH as f32);
            let mut of_sum = self.head.dense_back(&vector, &errors, &mut gradient.head);
            // The vector's length is fixed, so only what turns it counts.
            let along = dot(&of_sum, &vector);
            add_scaled(&mut of_sum, -along, &vector);
            scale(&mut of_sum, 1.0 / length);
            slopes.extend(of_sum.repeat(example.tokens.len()));
        }
        for ((layer, trace), gradient) in self.layers.iter().zip(traces).zip(&mut gradient.layers).rev() {
            slopes = layer.backward(&trace, slopes, &shape, gradient);
        }
    }

    /// Leaves `gradient` at zero.
    fn descend(&mut self, gradient: &mut Self, adams: &mut [Adam], pace: f32) {
        let values = self.values_mut();
        let of_layers = values.len() - 2;
        (values, gradient.values_mut(), adams).into_par_iter().enumerate().for_each(
            |(at, (values, slopes, adam))| {
                let rate = pace * if at < of_layers { RATE } else { HEAD_RATE };
                adam.step(values.iter_mut().zip(slopes.iter().copied()), rate);
                slopes.fill(0.0);
            },
        );
    }

    /// The head's two come last.
    pub(super) fn values_mut(&mut self) -> Vec<&mut Vec<f32>> {
        let parts = self.layers.iter_mut().flat_map(Layer::parts_mut).chain([&mut self.head]);
        parts.flat_map(|Affine { weights, bias }| [weights, bias]).collect()
    }

    pub(super) fn zeroed(&self) -> Self {
        let mut zeroed = self.clone();
        zeroed.values_mut().into_iter().for_each(|values| values.fill(0.0));
        zeroed
    }
}

/// Runs of examples that fit into `MOST_TOKENS`.
fn parts<'a, 'e>(examples: &'a [&'e Example]) -> impl Iterator<Item = &'a [&'e Example]> {
    let mut tokens = 0;
    examples.chunk_by(move |last, next| {
        tokens += last.tokens.len();
        let fits = tokens + next.tokens.len() <= MOST_TOKENS;
        tokens *= usize::from(fits);
        fits
    })
}

fn tokens<'a>(examples: &[&'a Example]) -> Vec<&'a Tokens> {
    examples.iter().map(|example| &example.tokens).collect()
}
