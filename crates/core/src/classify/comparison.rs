//! Our learners' figures together with the very rows they saw, for another library to try.

use std::collections::BTreeMap;

use serde::Serialize;
use strum::VariantArray;

use super::{Algorithm, FeatureGroup, Featurizer, Reading, TrainingSet, validation};
use crate::learn::{Confusion, Row};

/// A row as its columns and values, and its class.
type Listed = (Vec<(usize, f32)>, usize);

#[derive(Serialize)]
pub struct Comparison {
    train: Vec<Listed>,
    test: Vec<Listed>,
    /// On the test rows, of each algorithm at its first setting.
    macro_f1: BTreeMap<String, f64>,
}

impl Comparison {
    /// `test` holds readings with their classes.
    pub fn new(
        (set, readings): (&TrainingSet, &[Reading]),
        test: &[(Reading, usize)],
        groups: &[FeatureGroup],
    ) -> Self {
        let featurizer = Featurizer::fit(groups, readings);
        let train: Vec<_> = readings.iter().map(|reading| featurizer.row(reading)).collect();
        let test: Vec<_> = test.iter().map(|(reading, class)| (featurizer.row(reading), *class)).collect();
        let measure = |algorithm: &Algorithm| {
            let model = validation::fit(algorithm.learners()[0], &train, set, 0..train.len());
            let pairs = test.iter().map(|(row, class)| (*class, model.predict(row)));
            (algorithm.to_string(), Confusion::new(set.labels.len(), pairs).macro_f1())
        };
        let algorithms = Algorithm::VARIANTS
            .iter()
            .filter(|&&algorithm| algorithm != Algorithm::Transformer)
            .filter(|algorithm| algorithm.takes_embeddings() || !featurizer.uses_encoder());
        let listed = |row: &Row, class: usize| (row.entries().collect(), class);
        Self {
            macro_f1: algorithms.map(measure).collect(),
            train: train.iter().zip(&set.classes).map(|(row, &class)| listed(row, class)).collect(),
            test: test.iter().map(|(row, class)| listed(row, *class)).collect(),
        }
    }
}
