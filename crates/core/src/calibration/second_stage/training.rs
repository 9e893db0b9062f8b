//! Fits one network of the second stage, in small steps on rows that are drawn by their weights.

use rand::distr::weighted::WeightedIndex;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::rows::Row;
use crate::learn::Adam;
use crate::matching::model::sigmoid;
use crate::matching::network::{Network, UNITS, Units};
use crate::matching::second_stage::{Question, Round};

const STEPS: u16 = 2000;

/// Rows in a step, and the size of the first step. The last is nothing.
const BATCH: usize = 128;
const FIRST_RATE: f32 = 0.02;

struct Recipe {
    /// The L2 penalties on the linear model and on the hidden units.
    linear_decay: f32,
    hidden_decay: f32,
    /// Each input is moved by up to this much at random. The graded articles are few, and without it a network
    /// tells them apart by the inputs that all their posts share.
    noise: f32,
    /// The q of the generalised cross-entropy, which bounds the pull of a post whose grade nothing could foresee.
    forgiveness: f32,
}

impl Recipe {
    fn of(round: Round, question: Question) -> Self {
        let (linear_decay, hidden_decay, noise) = match (round.is_draft(), question) {
            (true, Question::Story) => (1e-3, 5e-4, 0.5),
            (true, _) => (1e-3, 1e-3, 0.7),
            (false, Question::Story) => (5e-4, 5e-4, 0.3),
            (false, _) => (5e-4, 2e-3, 0.3),
        };
        Self {
            linear_decay,
            hidden_decay,
            noise,
            forgiveness: if question == Question::Score { 0.1 } else { 0.2 },
        }
    }
}

/// `None` without examples of both kinds.
pub fn fit(rows: &[Row], round: Round, question: Question, seed: u64) -> Option<Network> {
    let answer = |row: &Row| row.answers[question as usize];
    let rows = Vec::from_iter(rows.iter().filter(|row| answer(row).1 > 0.0));
    rows.iter().find(|row| answer(row).0 != answer(rows[0]).0)?;
    let by_weight = WeightedIndex::new(rows.iter().map(|row| answer(row).1)).ok()?;
    let (recipe, first) = (Recipe::of(round, question), round.first_input(question));
    let mut decays = [recipe.hidden_decay; UNITS];
    decays[0] = recipe.linear_decay;

    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let layer = |_| std::array::from_fn(|_| random.random_range(-0.1..0.1));
    let mut network = Network { layers: (first..=rows[0].inputs.len()).map(layer).collect() };
    network.layers[0][0] = 1.0;
    let (mut adam, mut inputs) = (Adam::new(UNITS * network.layers.len()), Vec::new());
    for step in 0..STEPS {
        let penalty = |layer: &Units| std::array::from_fn(|unit| decays[unit] * layer[unit]);
        let mut gradient: Vec<Units> = network.layers.iter().map(penalty).collect();
        for _ in 0..BATCH {
            let row = rows[random.sample(&by_weight)];
            row.inputs[first..].clone_into(&mut inputs);
            // The first input is the constant.
            inputs[1..].iter_mut().for_each(|input| *input += recipe.noise * random.random_range(-1.0..1.0));
            let (activities, sign) = (network.activities(&inputs), if answer(row).0 { 1.0 } else { -1.0 });
            let right = sigmoid(sign * network.output(&activities));
            let slope = sign * right.powf(recipe.forgiveness) * (right - 1.0) / BATCH as f32;
            network.differentiate(&inputs, &activities, slope, &mut gradient);
        }
        // The linear model enters the output as it is.
        gradient[0][0] = 0.0;
        let rate = FIRST_RATE * (1.0 - f32::from(step) / f32::from(STEPS));
        adam.step(network.layers.iter_mut().flatten().zip(gradient.into_iter().flatten()), rate);
    }
    // The penalty leaves idle units with weights that are all but nothing, and slow to compute with.
    network.layers.iter_mut().flatten().for_each(|weight| *weight = (*weight * 1e3).round() / 1e3);
    Some(network)
}
