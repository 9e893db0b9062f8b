//! Minimising a smooth convex function by L-BFGS (Nocedal and Wright, Numerical Optimization, chapter 7).

use std::collections::VecDeque;

use super::vector::{add_scaled, dot, scale};

const MEMORY: usize = 6;
const MAX_STEPS: usize = 200;
const MAX_HALVINGS: usize = 30;
/// A step must gain this share of what its slope promises (Armijo's condition).
const SUFFICIENT_DECREASE: f32 = 1e-4;
/// The search ends when a step improves the value by less than this share.
const TOLERANCE: f64 = 1e-5;

/// A past step and the change of the gradient over it.
struct Curvature {
    step: Vec<f32>,
    change: Vec<f32>,
    product: f32,
}

/// The lowest point of `function`, which gives its value and gradient, searched from the origin.
pub fn minimize(dimensions: usize, function: impl Fn(&[f32]) -> (f64, Vec<f32>)) -> Vec<f32> {
    let mut point = vec![0.0; dimensions];
    let (mut value, mut gradient) = function(&point);
    let mut history = VecDeque::new();
    for _ in 0..MAX_STEPS {
        let mut step = direction(&gradient, &history);
        let accepted = (0..MAX_HALVINGS).find_map(|_| {
            let mut next = point.clone();
            add_scaled(&mut next, 1.0, &step);
            let (next_value, next_gradient) = function(&next);
            if next_value <= value + f64::from(SUFFICIENT_DECREASE * dot(&gradient, &step)) {
                return Some((next, next_value, next_gradient));
            }
            scale(&mut step, 0.5);
            None
        });
        let Some((next, next_value, next_gradient)) = accepted else { break };
        let mut change = next_gradient.clone();
        add_scaled(&mut change, -1.0, &gradient);
        let (product, gain) = (dot(&step, &change), value - next_value);
        (point, value, gradient) = (next, next_value, next_gradient);
        if gain <= TOLERANCE * value.abs() || product <= 0.0 {
            break;
        }
        history.truncate(MEMORY - 1);
        history.push_front(Curvature { step, change, product });
    }
    point
}

/// The two-loop recursion, over a history with the newest step first.
fn direction(gradient: &[f32], history: &VecDeque<Curvature>) -> Vec<f32> {
    let mut direction = gradient.to_vec();
    let mut shares = Vec::with_capacity(history.len());
    for past in history {
        let share = dot(&past.step, &direction) / past.product;
        add_scaled(&mut direction, -share, &past.change);
        shares.push(share);
    }
    let length = match history.front() {
        Some(last) => last.product / dot(&last.change, &last.change),
        None => 1.0 / dot(gradient, gradient).sqrt().max(1.0),
    };
    scale(&mut direction, length);
    for (past, share) in history.iter().zip(shares).rev() {
        let correction = dot(&past.change, &direction) / past.product;
        add_scaled(&mut direction, share - correction, &past.step);
    }
    scale(&mut direction, -1.0);
    direction
}
