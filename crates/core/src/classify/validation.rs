//! Five-fold cross-validation of one learner on one set of rows.

use super::TrainingSet;
use super::training_set::FOLDS;
use crate::learn::vector::{argmax, softmax};
use crate::learn::{Confusion, Dataset, Learner, Model, Row, stratified_folds};

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("training was interrupted")]
pub struct Interrupted;

/// A tree or a vote can say zero, which no power would move.
const LEAST_PROBABILITY: f32 = 1e-6;

/// For each example, the probabilities from a model that had not seen it.
pub struct HeldOut {
    pub classes: Vec<usize>,
    pub probabilities: Vec<Vec<f32>>,
}

/// Every class weighs the same, since macro F1 is the measure and a rare class is often the one wanted.
pub fn fit(
    learner: Learner,
    rows: &[Row],
    set: &TrainingSet,
    examples: impl IntoIterator<Item = usize>,
) -> Model {
    let examples = examples.into_iter().map(|example| (&rows[example], set.classes[example]));
    learner.fit(&Dataset::new(examples, set.labels.len()).balanced())
}

impl HeldOut {
    pub fn new(
        learner: Learner,
        rows: &[Row],
        set: &TrainingSet,
        checkpoint: &dyn Fn() -> Result<(), Interrupted>,
    ) -> Result<Self, Interrupted> {
        let mut probabilities = vec![Vec::new(); rows.len()];
        for fold in stratified_folds(&set.classes, FOLDS) {
            checkpoint()?;
            let model = fit(learner, rows, set, fold.train);
            for example in fold.test {
                probabilities[example] = model.probabilities(&rows[example]);
            }
        }
        Ok(Self { classes: set.classes.clone(), probabilities })
    }

    pub fn confusion(&self) -> Confusion {
        let predicted = self.probabilities.iter().map(|probabilities| argmax(probabilities));
        Confusion::new(self.probabilities[0].len(), self.classes.iter().copied().zip(predicted))
    }

    /// Temperature scaling (Guo et al. 2017). As in Platt's method the labels are doubted a little, so that
    /// a few examples, all told right, do not make a classifier certain.
    pub fn sharpness(&self) -> f32 {
        let doubt = 1.0 / self.probabilities.len() as f32;
        let loss = |sharpness: f32| -> f32 {
            let examples = self.probabilities.iter().zip(&self.classes);
            let losses = examples.map(|(probabilities, &class)| {
                let sharpened = sharpen(probabilities, sharpness);
                let surprise = |probability: &f32| -probability.max(f32::MIN_POSITIVE).ln();
                surprise(&sharpened[class]) + doubt * sharpened.iter().map(surprise).sum::<f32>()
            });
            losses.sum()
        };
        let tried = (-24..=20).map(|step| 1.15_f32.powi(step)).map(|sharpness| (sharpness, loss(sharpness)));
        tried.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(1.0, |(sharpness, _)| sharpness)
    }
}

pub fn sharpen(probabilities: &[f32], sharpness: f32) -> Vec<f32> {
    softmax(
        probabilities.iter().map(|probability| (probability + LEAST_PROBABILITY).ln() * sharpness).collect(),
    )
}
