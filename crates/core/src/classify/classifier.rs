//! A trained classifier.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::validation::sharpen;
use super::{Featurizer, Reading};
use crate::learn::Model;
use crate::learn::vector::argmax;
use crate::text::Language;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Classifier {
    pub(super) labels: Vec<String>,
    pub(super) featurizer: Featurizer,
    pub(super) model: Model,
    /// The power of the model's probabilities that best fitted the held-out examples.
    pub(super) sharpness: f32,
}

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct Prediction {
    pub label: String,
    /// For every label. They sum to one, and take all labels to be equally common.
    pub probabilities: BTreeMap<String, f32>,
    pub language: Language,
    /// False when the text was judged by its words alone.
    pub used_encoder: bool,
}

impl Prediction {
    pub fn probability(&self, label: &str) -> f32 {
        self.probabilities.get(label).copied().unwrap_or(0.0)
    }
}

impl Classifier {
    pub(super) fn predict(&self, reading: &Reading) -> Prediction {
        let probabilities = self.model.probabilities(&self.featurizer.row(reading));
        Prediction {
            label: self.labels[argmax(&probabilities)].clone(),
            probabilities: self.labels.iter().cloned().zip(sharpen(&probabilities, self.sharpness)).collect(),
            language: reading.language,
            used_encoder: self.featurizer.uses_encoder(),
        }
    }
}

/// A user's classifier. One that needs the encoder has a second for the times and languages without it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct CustomClassifier {
    pub(super) with_encoder: Option<Classifier>,
    pub(super) words_alone: Classifier,
}

impl CustomClassifier {
    pub fn uses_encoder(&self) -> bool {
        self.with_encoder.is_some()
    }

    pub fn predict(&self, reading: &Reading) -> Prediction {
        let suited = self.with_encoder.as_ref().filter(|classifier| classifier.featurizer.suits(reading));
        suited.unwrap_or(&self.words_alone).predict(reading)
    }
}
