//! Classifiers of short texts, after Aggarwal and Aker, "Identification of Good and Bad News on Twitter" (2019).
//! `docs/classifiers.md` gives the figures and the departures from the paper.
//!
//! A text is read once, into a [`Reading`]. A classifier turns that into the row of features that it was
//! trained on, and gives the row to a model of `learn`.

mod algorithm;
mod article;
mod builtin;
mod classifier;
mod comparison;
mod counts;
mod features;
mod fine_tuning;
mod good_news;
mod polarity;
mod reading;
mod recipe;
mod report;
mod training;
mod training_set;
mod validation;
mod written_examples;

pub use algorithm::Algorithm;
pub use article::{ArticleClasses, Category};
pub use builtin::{Builtin, BuiltinModels};
pub use classifier::{Classifier, CustomClassifier, Prediction};
pub use comparison::Comparison;
pub use features::{FeatureGroup, Featurizer};
pub use fine_tuning::FineTuned;
pub use good_news::{NEWS_THRESHOLD, NewsVerdict, Tone, opening_words};
pub use reading::Reading;
pub use recipe::Recipe;
pub use report::Report;
pub use training::{Trained, Trainer};
pub use training_set::{InvalidTraining, MAX_EXAMPLES, TrainingSet};
pub use validation::Interrupted;
pub use written_examples::WrittenExamples;

/// Raised when the stored form of a classifier, the meaning of a column, or a built-in model changes.
const FORMAT: i64 = 2;
/// Classifiers and articles' classes that were stored under another number are made again.
pub const STORED_FORMAT: i64 = FORMAT << 32 | crate::text::ANALYZER_VERSION as i64;

#[cfg(test)]
mod tests;
