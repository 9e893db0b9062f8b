//! How often each way names the right category, by cross-validation.

use rayon::prelude::*;
use serde::Serialize;
use utoipa::ToSchema;

use super::categories::number_labels;
use super::{Categories, Category, Evidence, Example};
use crate::learn::{Fold, stratified_folds};

const FOLDS: usize = 10;

/// A way is null until trends of two classes have what it reads: tweets' words, or authors.
#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
#[schema(as = TrendEvaluation)]
pub struct Evaluation {
    pub text: Option<Accuracy>,
    pub network: Option<Accuracy>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, ToSchema)]
#[schema(as = TrendAccuracy)]
pub struct Accuracy {
    /// The labelled trends that have what this way reads.
    pub trends: usize,
    pub classes: usize,
    pub folds: usize,
    /// The share of them that got their own label when held out. No answer counts as a wrong one.
    pub accuracy: f64,
    /// The share that got an answer.
    pub answered: f64,
    /// The accuracy of always naming the largest class.
    pub majority_baseline: f64,
}

impl Evaluation {
    pub fn of(examples: &[Example]) -> Self {
        let having =
            |has: fn(&Evidence) -> bool| examples.iter().filter(|example| has(&example.evidence)).collect();
        Self {
            text: cross_validate(having(|evidence| !evidence.words.is_empty()), Categories::by_text),
            network: cross_validate(having(|evidence| !evidence.leaders.is_empty()), Categories::by_network),
        }
    }
}

/// A held-out trend is nobody's similar trend, so its label reaches the model in no way.
fn cross_validate(
    examples: Vec<&Example>,
    way: fn(&Categories, &Evidence) -> Option<Category>,
) -> Option<Accuracy> {
    let (labels, classes) = number_labels(examples.iter().map(|example| example.label.as_str()));
    let size_of = |class| classes.iter().filter(|&&other| other == class).count();
    let largest = (0..labels.len()).map(size_of).max().filter(|_| labels.len() > 1)?;
    let examples = &examples;
    let verdicts = |fold: Fold| {
        let model = Categories::fit(&fold.train.iter().map(|&at| examples[at]).collect::<Vec<_>>());
        fold.test
            .into_iter()
            .filter_map(move |at| Some(way(&model, &examples[at].evidence)?.label == examples[at].label))
    };
    let folds = FOLDS.min(examples.len());
    let verdicts: Vec<bool> =
        stratified_folds(&classes, folds).into_par_iter().flat_map_iter(verdicts).collect();
    let share = |count: usize| count as f64 / examples.len() as f64;
    Some(Accuracy {
        trends: examples.len(),
        classes: labels.len(),
        folds,
        accuracy: share(verdicts.iter().filter(|&&right| right).count()),
        answered: share(verdicts.len()),
        majority_baseline: share(largest),
    })
}
