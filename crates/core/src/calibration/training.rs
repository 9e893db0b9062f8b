//! Fits one pass of the calibrator, from the terms' features through to the texts' labels.
//!
//! The loss is not convex and the lessons are many, so this takes small steps, each on a few of them.

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use super::lesson::Lesson;
use crate::learn::Adam;
use crate::matching::adaptive::Pass;
use crate::matching::curve::Curve;
use crate::matching::model::sigmoid;
use crate::matching::network::{Network, UNITS, Units, softplus};

/// The q of the generalised cross-entropy (Zhang and Sabuncu, 2018). It bounds the pull of a text that no
/// words could get right, such as "How awful!", which would otherwise lower the bar for all.
const FORGIVENESS: f32 = 0.15;

/// The curve is infinitely steep at zero.
const LEAST_SUM: f32 = 0.01;

const STARTING_CURVE: Curve = Curve { bias: -8.0, length_cost: 1.5 };

/// Lessons in a step, and the size of the first step. The last is nothing.
const BATCH: usize = 24;
const FIRST_RATE: f32 = 0.04;

/// A heavier lesson is dealt into several batches, so that it does not jolt one.
const HEAVIEST: f32 = 0.05;

/// The L2 penalties on the linear model, and on the tilts of the bias and of the length cost.
const LINEAR_DECAY: f32 = 5e-4;
const TILT_DECAYS: [f32; 2] = [1e-2, 1e-2];

#[derive(Clone, Copy)]
pub struct Recipe {
    pub steps: u16,
    /// The L2 penalty on the hidden units.
    pub decay: f32,
}

/// `None` without a relevant text to learn from.
pub fn fit(lessons: &[Lesson], recipe: Recipe) -> Option<Pass> {
    lessons.iter().flat_map(|lesson| &lesson.texts).find(|text| text.relevant)?;
    let mut deck = Vec::new();
    for lesson in lessons {
        let parts = (lesson.weight / HEAVIEST).ceil();
        deck.extend(std::iter::repeat_n((lesson, lesson.weight / parts), parts as usize));
    }
    let scale = deck.len() as f32 / BATCH as f32 / lessons.iter().map(|lesson| lesson.weight).sum::<f32>();

    let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut pass = starting_pass(lessons[0].table.width, &mut random);
    let (mut adam, mut left) = (Adam::new(values(&mut pass).count()), 0);
    for step in 0..recipe.steps {
        let mut gradient = gradient_of_penalties(&pass, recipe.decay);
        for _ in 0..BATCH {
            if left == 0 {
                deck.shuffle(&mut random);
                left = deck.len();
            }
            left -= 1;
            let (lesson, weight) = deck[left];
            add_gradient(&pass, lesson, scale * weight, &mut gradient);
        }
        // The linear model enters the output as it is.
        gradient.network.layers[0][0] = 0.0;
        let rate = FIRST_RATE * (1.0 - f32::from(step) / f32::from(recipe.steps));
        adam.step(values(&mut pass).zip(values(&mut gradient).map(|slope| *slope)), rate);
    }
    Some(pass)
}

fn starting_pass(features: usize, random: &mut Xoshiro256PlusPlus) -> Pass {
    let mut layers: Vec<Units> =
        (0..=features).map(|_| std::array::from_fn(|_| random.random_range(-0.2..0.2))).collect();
    layers[0][0] = 1.0;
    Pass { network: Network { layers }, curve: STARTING_CURVE, tilts: vec![[0.0; 2]; features] }
}

fn values(pass: &mut Pass) -> impl Iterator<Item = &mut f32> {
    let Pass { network, curve, tilts } = pass;
    let curve = [&mut curve.bias, &mut curve.length_cost];
    network.layers.iter_mut().flatten().chain(curve).chain(tilts.iter_mut().flatten())
}

/// A gradient has the shape of a pass.
fn gradient_of_penalties(pass: &Pass, decay: f32) -> Pass {
    let mut decays = [decay; UNITS];
    decays[0] = LINEAR_DECAY;
    let layers =
        pass.network.layers.iter().map(|layer| std::array::from_fn(|unit| decays[unit] * layer[unit]));
    Pass {
        network: Network { layers: layers.collect() },
        curve: Curve { bias: 0.0, length_cost: 0.0 },
        tilts: pass.tilts.iter().map(|tilt| [TILT_DECAYS[0] * tilt[0], TILT_DECAYS[1] * tilt[1]]).collect(),
    }
}

fn add_gradient(pass: &Pass, lesson: &Lesson, scale: f32, gradient: &mut Pass) {
    let (network, table, curve) = (&pass.network, &lesson.table, pass.curve_for(&lesson.summary));
    let activities: Vec<Units> = table.rows().map(|row| network.activities(row)).collect();
    let weights: Vec<f32> =
        activities.iter().map(|activities| softplus(network.output(activities))).collect();
    let (mut by_weight, mut by_bias, mut by_length_cost) = (vec![0.0; weights.len()], 0.0_f32, 0.0_f32);
    for text in &lesson.texts {
        let rows = lesson.rows(text);
        let sum = rows.clone().map(|row| weights[row] - table.handicaps[row]).sum::<f32>().max(LEAST_SUM);
        let sign = if text.relevant { 1.0 } else { -1.0 };
        let right = sigmoid(sign * curve.log_odds_at(sum, text.excess_length));
        let slope = scale * text.weight * sign * right.powf(FORGIVENESS) * (right - 1.0);
        by_bias += slope;
        by_length_cost -= slope * text.excess_length;
        if sum > LEAST_SUM {
            let slope = slope * Curve::slope(sum);
            rows.for_each(|row| by_weight[row] += slope);
        }
    }
    // At its floor, the length cost can only rise.
    if curve.length_cost == 0.0 {
        by_length_cost = by_length_cost.min(0.0);
    }
    gradient.curve.bias += by_bias;
    gradient.curve.length_cost += by_length_cost;
    for (tilt, value) in gradient.tilts.iter_mut().zip(&lesson.summary) {
        *tilt = [tilt[0] + by_bias * value, tilt[1] + by_length_cost * value];
    }
    for (at, row) in table.rows().enumerate().filter(|&(at, _)| by_weight[at] != 0.0) {
        let slope = by_weight[at] * (1.0 - (-weights[at]).exp());
        network.differentiate(row, &activities[at], slope, &mut gradient.network.layers);
    }
}
