//! An SVM with the RBF kernel for each class against the rest, by dual coordinate descent.
//!
//! The bias is a constant added to the kernel, which spares the pairwise steps of SMO. The kernel of all
//! pairs is held in memory: four bytes times the square of the examples.

use serde::{Deserialize, Serialize};

use super::linear_svm::descend;
use super::row::Landmarks;
use super::vector::{add_scaled, dot};
use super::{Dataset, Row};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct KernelSvm {
    gamma: f32,
    support: Landmarks,
    /// By class, then by support vector.
    coefficients: Vec<Vec<f32>>,
}

impl KernelSvm {
    pub(super) fn fit(data: &Dataset, cost: f32) -> Self {
        let gamma = 1.0 / total_variance(data).max(f32::EPSILON);
        let all = Landmarks::new(data.samples.iter().map(|sample| sample.row));
        let gram: Vec<_> = data.samples.iter().map(|sample| kernel(&all, gamma, sample.row)).collect();
        let by_class: Vec<_> =
            (0..data.classes).map(|class| against_rest(data, &gram, class, cost)).collect();
        let used: Vec<usize> =
            (0..gram.len()).filter(|&index| by_class.iter().any(|class| class[index] != 0.0)).collect();
        Self {
            gamma,
            support: Landmarks::new(used.iter().map(|&index| data.samples[index].row)),
            coefficients: by_class.iter().map(|all| used.iter().map(|&index| all[index]).collect()).collect(),
        }
    }

    pub(super) fn scores(&self, row: &Row) -> Vec<f32> {
        let kernel = kernel(&self.support, self.gamma, row);
        self.coefficients.iter().map(|class| dot(class, &kernel)).collect()
    }
}

fn kernel(landmarks: &Landmarks, gamma: f32, row: &Row) -> Vec<f32> {
    landmarks.squared_distances(row).map(|distance| (-gamma * distance).exp() + 1.0).collect()
}

/// The mean squared distance of a row from the mean row, which sets the kernel's reach.
fn total_variance(data: &Dataset) -> f32 {
    let share = 1.0 / data.samples.len().max(1) as f32;
    let mut mean = vec![0.0; data.columns];
    data.samples.iter().for_each(|sample| sample.row.add_to(&mut mean, share));
    share * data.samples.iter().map(|sample| sample.row.squared_length()).sum::<f32>() - dot(&mean, &mean)
}

/// Each example's multiplier, with the sign of its side.
fn against_rest(data: &Dataset, gram: &[Vec<f32>], class: usize, cost: f32) -> Vec<f32> {
    let mut coefficients = vec![0.0_f32; gram.len()];
    let mut outputs = vec![0.0; gram.len()];
    descend(gram.len(), |index| {
        let (sample, curvature) = (&data.samples[index], gram[index][index]);
        let (sign, weight) = sample.side(class, data.classes);
        let unbounded = coefficients[index].abs() - (sign * outputs[index] - 1.0) / curvature;
        let new = sign * unbounded.clamp(0.0, cost * weight);
        let change = new - std::mem::replace(&mut coefficients[index], new);
        if change != 0.0 {
            add_scaled(&mut outputs, change, &gram[index]);
        }
        change.abs() * curvature
    });
    coefficients
}
