//! A linear SVM for each class against the rest, with the squared hinge loss, by dual coordinate descent
//! (Hsieh et al. 2008): the objective of LIBLINEAR and of scikit-learn's `LinearSVC`.

use rand::seq::SliceRandom;

use super::{Dataset, Linear, seeded};

const MAX_PASSES: usize = 200;
/// Training ends when no example breaks the conditions of the optimum by more than this.
const TOLERANCE: f32 = 0.01;

pub fn fit(data: &Dataset, cost: f32) -> Linear {
    // The one stands for the bias, which is learnt as a column that is always set.
    let lengths: Vec<f32> = data.samples.iter().map(|sample| sample.row.squared_length() + 1.0).collect();
    let against_rest = |class| {
        let (mut weights, mut bias) = (vec![0.0; data.columns], 0.0);
        let mut multipliers = vec![0.0_f32; data.samples.len()];
        descend(data.samples.len(), |index| {
            let (sample, old) = (&data.samples[index], multipliers[index]);
            let (sign, weight) = sample.side(class, data.classes);
            let softness = 0.5 / (cost * weight);
            let slope = sign * (sample.row.weigh(&weights) + bias) - 1.0 + softness * old;
            let curvature = lengths[index] + softness;
            multipliers[index] = (old - slope / curvature).max(0.0);
            let change = sign * (multipliers[index] - old);
            if change != 0.0 {
                sample.row.add_to(&mut weights, change);
                bias += change;
            }
            change.abs() * curvature
        });
        (weights, bias)
    };
    (0..data.classes).map(against_rest).collect()
}

/// Calls `improve` on every example in random order, until none reports a violation worth another pass.
pub fn descend(examples: usize, mut improve: impl FnMut(usize) -> f32) {
    let mut random = seeded();
    let mut order: Vec<usize> = (0..examples).collect();
    for _ in 0..MAX_PASSES {
        order.shuffle(&mut random);
        if order.iter().map(|&index| improve(index)).fold(0.0, f32::max) < TOLERANCE {
            break;
        }
    }
}
