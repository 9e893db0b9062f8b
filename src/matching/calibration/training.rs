//! Fits one pass of the calibrator, from the terms' features through to the texts' labels.
//!
//! The loss is not convex and the lessons are many, so this takes small steps on a few at a time, by Adam
//! (Kingma and Ba, 2015).

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use super::lesson::Lesson;
use crate::matching::adaptive::{Curve, Network, Pass, UNITS, Units};
use crate::matching::knob;
use crate::matching::model::sigmoid;

/// The curve is infinitely steep at zero.
const LEAST_SUM: f32 = 0.01;

const STARTING_CURVE: Curve = Curve { bias: -8.0, length_cost: 1.5 };

const BATCH: usize = 24;

/// A heavier lesson is dealt into several batches, so that it does not jolt one.
const HEAVIEST: f32 = 0.05;

/// `decay` is the L2 penalty on the hidden units. `None` without a relevant text to learn from.
pub fn fit(lessons: &[Lesson], decay: f32, mask: &str) -> Option<Pass> {
    lessons.iter().flat_map(|lesson| &lesson.texts).find(|text| text.relevant)?;
    let parts = |lesson| {
        std::iter::repeat_n((lesson, Lesson::weight(lesson) / shares(lesson)), shares(lesson) as usize)
    };
    let mut deck: Vec<_> = lessons.iter().flat_map(parts).collect();
    let scale = deck.len() as f32 / BATCH as f32 / lessons.iter().map(Lesson::weight).sum::<f32>();

    let mut random = Xoshiro256PlusPlus::seed_from_u64(knob!("SEED", 0.0) as u64);
    let layers =
        (0..=lessons[0].table.width).map(|_| std::array::from_fn(|_| random.random_range(-0.2..0.2)));
    let mut pass = Pass { network: Network { layers: layers.collect() }, curve: STARTING_CURVE };
    pass.network.layers[0][0] = 1.0;
    let masked: Vec<usize> =
        std::env::var(mask).unwrap_or_default().split(',').filter_map(|x| x.parse().ok()).collect();
    let (mut adam, steps) =
        (Adam::new(pass.network.layers.len() * UNITS + 2), knob!("STEPS", 600.0) as usize);
    let mut left = 0;
    for step in 0..steps {
        let mut gradient =
            Gradient { layers: vec![[0.0; UNITS]; pass.network.layers.len()], bias: 0.0, length_cost: 0.0 };
        for _ in 0..BATCH {
            if left == 0 {
                deck.shuffle(&mut random);
                left = deck.len();
            }
            left -= 1;
            gradient.add(&pass, deck[left].0, scale * deck[left].1);
        }
        for (slopes, weights) in gradient.layers.iter_mut().zip(&pass.network.layers) {
            slopes[0] += knob!("L2LIN", 5e-4) * weights[0];
            (1..UNITS).for_each(|unit| slopes[unit] += decay * weights[unit]);
        }
        gradient.layers[0][0] = 0.0;
        let Pass { network, curve } = &mut pass;
        let values = network.layers.iter_mut().flatten().chain([&mut curve.bias, &mut curve.length_cost]);
        let slopes = gradient.layers.into_iter().flatten().chain([gradient.bias, gradient.length_cost]);
        adam.step(values, slopes, knob!("LR", 0.04) * (1.0 - step as f32 / steps as f32));
        masked.iter().for_each(|&at| pass.network.layers[at + 1] = [0.0; UNITS]);
    }
    pass.curve.length_cost = pass.curve.length_cost.max(0.0);
    Some(pass)
}

fn shares(lesson: &Lesson) -> f32 {
    (lesson.weight() / HEAVIEST).ceil()
}

struct Gradient {
    layers: Vec<Units>,
    bias: f32,
    length_cost: f32,
}

impl Gradient {
    fn add(&mut self, pass: &Pass, lesson: &Lesson, scale: f32) {
        let (network, table) = (&pass.network, &lesson.table);
        let activities: Vec<Units> = table.rows().map(|row| network.activities(row)).collect();
        let weights: Vec<f32> = activities.iter().map(|activities| network.output(activities)).collect();
        let mut slopes = vec![0.0; weights.len()];
        for text in &lesson.texts {
            let rows = lesson.rows(text);
            let sum = rows.clone().map(|row| weights[row] - table.handicaps[row]).sum::<f32>().max(LEAST_SUM);
            let log_odds = pass.curve.log_odds_at(sum, text.excess_length);
            let sign = if text.relevant { 1.0 } else { -1.0 };
            let right = sigmoid(sign * log_odds);
            let spared = if right > 0.98 { 1.0 } else { right.powf(knob!("Q", 0.15)) };
            let slope = scale * text.weight * sign * spared * (right - 1.0);
            self.bias += slope;
            self.length_cost -= slope * text.excess_length;
            if sum > LEAST_SUM {
                let slope = slope * Curve::slope(sum);
                rows.for_each(|row| slopes[row] += slope);
            }
        }
        for (at, row) in table.rows().enumerate().filter(|&(at, _)| slopes[at] != 0.0) {
            network.differentiate(row, &activities[at], weights[at], slopes[at], &mut self.layers);
        }
    }
}

struct Adam {
    /// For each value, the running means of its slope and of the square of it.
    moments: Vec<(f32, f32)>,
    steps: i32,
}

impl Adam {
    const MEMORY: (f32, f32) = (0.9, 0.99);

    fn new(values: usize) -> Self {
        Self { moments: vec![(0.0, 0.0); values], steps: 0 }
    }

    fn step<'a>(
        &mut self,
        values: impl Iterator<Item = &'a mut f32>,
        slopes: impl Iterator<Item = f32>,
        rate: f32,
    ) {
        let (short, long) = Self::MEMORY;
        self.steps += 1;
        let rate = rate * (1.0 - long.powi(self.steps)).sqrt() / (1.0 - short.powi(self.steps));
        for ((value, slope), (mean, square)) in values.zip(slopes).zip(&mut self.moments) {
            *mean = short * *mean + (1.0 - short) * slope;
            *square = long * *square + (1.0 - long) * slope * slope;
            *value -= rate * *mean / (square.sqrt() + 1e-6);
        }
    }
}
