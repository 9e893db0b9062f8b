//! The classifiers that need no training by the user.
//!
//! Their models are committed, and opened when first used. `newsecho models builtins` makes them again.

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};
use strum::EnumCount;

use super::FeatureGroup::{self, Counts, Embeddings, TfIdf};
use super::fine_tuning::join;
use super::{Algorithm, Prediction, Reading, Trained, Trainer, WrittenExamples};
use crate::learn::Learner;
use crate::learn::encoder::Encoders;
use crate::text::Language;

/// Not left to cross-validation: invented examples are more alike than real texts, and would ask for too close a fit.
const COST_WITH_ENCODER: f32 = 1.5;
const COST_ON_WORDS: f32 = 8.0;

/// Where a model on words is joined with one that has the encoder. The encoder sees a text's subject well, but little
/// of whether it went well or badly, and less in Turkish.
const WORDS_SHARE: f32 = 0.5;

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, EnumCount, strum::EnumString, strum::IntoStaticStr, strum::VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
pub enum Builtin {
    Category,
    GoodBad,
    News,
    Sentiment,
}

#[derive(Serialize, Deserialize)]
pub struct BuiltinModels {
    /// For English, with the default encoder.
    pub with_encoder: Trained,
    pub english: Trained,
    pub turkish: Trained,
    /// For any language that an encoder knows, by the embedding alone.
    pub by_meaning: Trained,
}

impl Builtin {
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// A text in a language that it cannot read is taken for English, and its label is never sure.
    pub fn predict(self, reading: &Reading) -> Prediction {
        let BuiltinModels { with_encoder, english, turkish, by_meaning } = self.models();
        let has_meaning = by_meaning.classifier.featurizer.suits(reading);
        let joined = |own: &Trained, on_words: &Trained| {
            let [own, other] = [own, on_words].map(|trained| trained.classifier.probabilities(reading));
            on_words.classifier.prediction(join(&own, &other, WORDS_SHARE), reading.language, true)
        };
        match (reading.language, has_meaning) {
            (Language::English, true) if self == Self::GoodBad => joined(with_encoder, english),
            (Language::English, true) => with_encoder.classifier.predict(reading),
            (Language::Turkish, true) => joined(by_meaning, turkish),
            (_, true) => {
                let prediction = by_meaning.classifier.predict(reading);
                // On real tweets of six languages, no more than three in five of its surest sentiments were right.
                Prediction { sure: prediction.sure && self != Self::Sentiment, ..prediction }
            }
            (Language::Turkish, false) => turkish.classifier.predict(reading),
            (language, false) => {
                let prediction = english.classifier.predict(reading);
                Prediction { sure: prediction.sure && language == Language::English, ..prediction }
            }
        }
    }

    pub fn models(self) -> &'static BuiltinModels {
        static OPENED: [OnceLock<BuiltinModels>; Builtin::COUNT] =
            [const { OnceLock::new() }; Builtin::COUNT];
        let stored: &[u8] = match self {
            Self::Category => include_bytes!("../../assets/classify/models/category.postcard"),
            Self::GoodBad => include_bytes!("../../assets/classify/models/good-bad.postcard"),
            Self::News => include_bytes!("../../assets/classify/models/news.postcard"),
            Self::Sentiment => include_bytes!("../../assets/classify/models/sentiment.postcard"),
        };
        OPENED[self as usize].get_or_init(|| postcard::from_bytes(stored).expect("a committed model opens"))
    }

    pub fn labels(self) -> &'static [String] {
        &self.models().english.classifier.labels
    }

    pub fn train(
        self,
        english: &WrittenExamples,
        turkish: &WrittenExamples,
        encoder: &Encoders,
    ) -> anyhow::Result<BuiltinModels> {
        // Small words would teach the categories the manner of our examples, not their subjects.
        let (all, words): (&[FeatureGroup], &[FeatureGroup]) = match self {
            Self::Category => (&[Embeddings], &[TfIdf]),
            _ => (&[Counts, TfIdf, Embeddings], &[Counts, TfIdf]),
        };
        let train = |examples: &[&WrittenExamples], encoder, features: &[FeatureGroup], cost| {
            let set = WrittenExamples::set(examples, self.name())?;
            let readings = Reading::all(&set.texts(), encoder)?;
            let learner = (Algorithm::LogisticRegression, Learner::LogisticRegression { cost });
            anyhow::Ok(
                Trainer { set: &set, readings: &readings, checkpoint: &|| Ok(()) }
                    .choose(&[learner], &[features.to_vec()])?
                    .0,
            )
        };
        Ok(BuiltinModels {
            with_encoder: train(&[english], Some(encoder), all, COST_WITH_ENCODER)?,
            english: train(&[english], None, words, COST_ON_WORDS)?,
            turkish: train(&[turkish], None, words, COST_ON_WORDS)?,
            by_meaning: train(&[english, turkish], Some(encoder), &[Embeddings], COST_WITH_ENCODER)?,
        })
    }
}
