//! Fits one pass of the calibrator, from the terms' features through to the texts' labels.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::lesson::Lesson;
use crate::learn::{self, vector};
use crate::matching::adaptive::{Curve, Network, Pass, softplus};

/// The q of the generalised cross-entropy (Zhang and Sabuncu, 2018). It bounds the pull of a text that no
/// words could get right, such as "How awful!", which would otherwise lower the bar for all.
const FORGIVENESS: f32 = 0.15;

/// The curve is infinitely steep at zero.
const LEAST_SUM: f32 = 0.01;

const STARTING_CURVE: Curve = Curve { bias: -12.0, length_cost: 2.0 };

/// The loss is not convex, so L-BFGS starts afresh where it stalls, until a start gains less than this.
const LEAST_GAIN: f64 = 1e-4;

#[derive(Clone, Copy)]
pub struct Recipe {
    pub hidden_units: usize,
    /// The L2 penalty on the network.
    pub decay: f32,
}

/// `None` without a relevant text to learn from.
pub fn fit(lessons: &[Lesson], recipe: Recipe) -> Option<Pass> {
    let relevant = lessons.iter().flat_map(|lesson| &lesson.texts).filter(|text| text.relevant);
    let scale = 1.0 / relevant.map(|text| text.weight).reduce(|sum, weight| sum + weight)?;
    let mut random = Xoshiro256PlusPlus::seed_from_u64(crate::matching::knob("SEED", 0.0) as u64);
    let size = Network::size(lessons.first()?.table.width, recipe.hidden_units);
    let parameters = (0..size).map(|_| random.random_range(-0.3..0.3)).collect();
    let mut pass = Pass { network: Network { parameters }, curve: STARTING_CURVE };
    let objective = |pass: &Pass| objective(pass, lessons, scale, recipe.decay);
    let (mut before, mut loss) = (f64::INFINITY, objective(&pass).0);
    while before - loss > LEAST_GAIN {
        pass = moved(&pass, &learn::minimize(size + 2, |step| objective(&moved(&pass, step))));
        (before, loss) = (loss, objective(&pass).0);
    }
    pass.curve.length_cost = pass.curve.length_cost.max(0.0);
    Some(pass)
}

/// The curve's two numbers follow the network's in `step`.
fn moved(pass: &Pass, step: &[f32]) -> Pass {
    let (mut pass, size) = (pass.clone(), pass.network.parameters.len());
    vector::add_scaled(&mut pass.network.parameters, 1.0, &step[..size]);
    pass.curve.bias += step[size];
    pass.curve.length_cost += step[size + 1];
    pass
}

fn objective(pass: &Pass, lessons: &[Lesson], scale: f32, decay: f32) -> (f64, Vec<f32>) {
    let (network, size) = (&pass.network, pass.network.parameters.len());
    let mut loss = f64::from(decay / 2.0 * vector::dot(&network.parameters, &network.parameters));
    let mut gradient: Vec<f32> =
        network.parameters.iter().map(|value| decay * value).chain([0.0; 2]).collect();
    let q = crate::matching::knob("Q", FORGIVENESS);
    for lesson in lessons {
        let weights: Vec<f32> = lesson.table.rows().map(|row| network.weigh(row)).collect();
        let mut slopes = vec![0.0; weights.len()];
        for text in &lesson.texts {
            let net = |&row: &u16| weights[usize::from(row)] - lesson.table.handicaps[usize::from(row)];
            let sum = text.rows.iter().map(net).sum::<f32>().max(LEAST_SUM);
            let sign = if text.relevant { 1.0 } else { -1.0 };
            let surprise = softplus(-sign * pass.curve.log_odds_at(sum, text.excess_length));
            let spared = (-q * surprise).exp();
            loss += f64::from(scale * text.weight * (1.0 - spared) / q);
            let slope = scale * text.weight * sign * spared * ((-surprise).exp() - 1.0);
            gradient[size] += slope;
            gradient[size + 1] -= slope * text.excess_length;
            let slope = if sum > LEAST_SUM { slope * Curve::slope(sum) } else { 0.0 };
            text.rows.iter().for_each(|&row| slopes[usize::from(row)] += slope);
        }
        for ((row, weight), slope) in lesson.table.rows().zip(weights).zip(slopes) {
            network.differentiate(row, weight, slope, &mut gradient[..size]);
        }
    }
    (loss, gradient)
}
