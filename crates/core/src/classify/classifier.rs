//! A trained classifier.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::validation::sharpen;
use super::{Featurizer, FineTuned, Reading};
use crate::learn::Model;
use crate::learn::encoder::{Encoder, EncoderError, Encoders};
use crate::learn::vector::argmax;
use crate::text::Language;

/// A label is sure when it is this many times as likely as any other.
const SURE_ODDS: f32 = 2.0;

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
    /// The likeliest.
    pub label: String,
    /// False if another label is more than half as likely, or a built-in classifier cannot read the language. Show no label then.
    pub sure: bool,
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
    /// In the order of the labels.
    pub(super) fn probabilities(&self, reading: &Reading) -> Vec<f32> {
        sharpen(&self.model.probabilities(&self.featurizer.row(reading)), self.sharpness)
    }

    pub(super) fn predict(&self, reading: &Reading) -> Prediction {
        self.prediction(self.probabilities(reading), reading.language, self.featurizer.uses_encoder())
    }

    pub(super) fn prediction(
        &self,
        probabilities: Vec<f32>,
        language: Language,
        used_encoder: bool,
    ) -> Prediction {
        let likeliest = argmax(&probabilities);
        Prediction {
            label: self.labels[likeliest].clone(),
            sure: probabilities.iter().filter(|&&other| SURE_ODDS * other > probabilities[likeliest]).count()
                == 1,
            probabilities: self.labels.iter().cloned().zip(probabilities).collect(),
            language,
            used_encoder,
        }
    }
}

/// A user's classifier. One that needs an encoder has a second for the times and languages without it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct CustomClassifier {
    pub tuned: Option<FineTuned>,
    pub(super) with_encoder: Option<Classifier>,
    pub(super) words_alone: Classifier,
}

impl CustomClassifier {
    /// `base` is the encoder that `tuned` was made from.
    pub fn predict(
        &self,
        texts: &[(&str, Language)],
        encoders: Option<&Encoders>,
        base: Option<&Encoder>,
    ) -> Result<Vec<Prediction>, EncoderError> {
        let readings = Reading::all(texts, encoders.filter(|_| self.with_encoder.is_some()))?;
        let by_transformer = self.tuned.as_ref().zip(base).map(|(tuned, base)| tuned.read(base, texts));
        let mut by_transformer = by_transformer.transpose()?.into_iter().flatten();
        let predict = |reading: &Reading| match self.tuned.as_ref().zip(by_transformer.next().flatten()) {
            Some((tuned, own)) => {
                let joined = tuned.probabilities(&own, &self.words_alone.probabilities(reading));
                self.words_alone.prediction(joined, reading.language, true)
            }
            None => self.suited_to(reading).predict(reading),
        };
        Ok(readings.iter().map(predict).collect())
    }

    pub(super) fn suited_to(&self, reading: &Reading) -> &Classifier {
        let with_encoder =
            self.with_encoder.as_ref().filter(|classifier| classifier.featurizer.suits(reading));
        with_encoder.unwrap_or(&self.words_alone)
    }
}
