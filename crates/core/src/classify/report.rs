//! How good a classifier is, and why.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Algorithm, FeatureGroup, Reading, TrainingSet};
use crate::learn::{ClassScores, Confusion};

const TELLING_TERMS: usize = 10;

/// Every figure comes from five-fold cross-validation on the training examples or, for a `transformer`, from the
/// tenth of them that it held out.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[schema(as = ClassifierReport)]
pub struct Report {
    pub algorithm: Algorithm,
    pub features: Vec<FeatureGroup>,
    /// How many different examples there were.
    pub examples: usize,
    pub accuracy: f64,
    pub macro_f1: f64,
    pub classes: Vec<ClassReport>,
    /// A row for each true class and a column for each predicted one, in the order of `classes`.
    pub confusion: Confusion,
    /// All that was tried, the best first. Of two that nearly tie, the one with fewer features is better.
    pub trials: Vec<Trial>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ClassReport {
    pub label: String,
    pub examples: u32,
    pub precision: f64,
    pub recall: f64,
    pub f1: f64,
    /// The words that most set this class's examples apart from the rest.
    pub telling_terms: Vec<String>,
}

/// An algorithm on some features, at the best of its settings.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Trial {
    pub algorithm: Algorithm,
    pub features: Vec<FeatureGroup>,
    pub macro_f1: f64,
}

pub(super) fn classes(set: &TrainingSet, readings: &[Reading], confusion: &Confusion) -> Vec<ClassReport> {
    // For each term, the word to show for it and how many examples of each class have it.
    let mut terms: BTreeMap<&str, (&str, Vec<f32>)> = BTreeMap::new();
    for (reading, &class) in readings.iter().zip(&set.classes) {
        let distinct: FxHashMap<_, _> = reading.words.iter().map(|word| (&word.term, &word.lemma)).collect();
        for (term, lemma) in distinct {
            terms.entry(term).or_insert_with(|| (lemma, vec![0.0; set.labels.len()])).1[class] += 1.0;
        }
    }
    let report = |(class, label): (usize, &String)| {
        let ClassScores { precision, recall, f1, .. } = confusion.class(class);
        let examples = set.classes.iter().filter(|&&own| own == class).count() as u32;
        let share = examples as f32 / readings.len() as f32;
        let surplus = terms.values().map(|(word, holders)| {
            // Pearson's residual, whose square is the term's part in chi-squared.
            let expected = share * holders.iter().sum::<f32>();
            ((holders[class] - expected) / expected.sqrt(), *word)
        });
        let mut telling: Vec<_> = surplus.filter(|&(surplus, _)| surplus > 0.0).collect();
        telling.sort_by(|a, b| b.0.total_cmp(&a.0));
        let telling_terms = telling.iter().take(TELLING_TERMS).map(|&(_, word)| word.to_owned()).collect();
        ClassReport { label: label.clone(), examples, precision, recall, f1, telling_terms }
    };
    set.labels.iter().enumerate().map(report).collect()
}
