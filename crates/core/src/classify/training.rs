//! Choosing features, algorithm and settings by cross-validation, and fitting the winner on all examples.

use serde::{Deserialize, Serialize};

use super::report::{self, Trial};
use super::validation::{self, HeldOut, Interrupted};
use super::{
    Algorithm, Classifier, CustomClassifier, FeatureGroup, Featurizer, Reading, Recipe, Report, TrainingSet,
};
use crate::learn::{Learner, Row};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Trained {
    pub classifier: Classifier,
    pub report: Report,
}

pub struct Trainer<'a> {
    pub set: &'a TrainingSet,
    /// One for each of the set's texts.
    pub readings: &'a [Reading],
    /// Called before each fit. It may wait, to let other work go first.
    pub checkpoint: &'a (dyn Fn() -> Result<(), Interrupted> + Sync),
}

struct Candidate {
    trial: Trial,
    learner: Learner,
    held_out: HeldOut,
}

/// A group of features must earn its place: a gain in F1 below this is chance.
const PRICE_OF_A_GROUP: f64 = 0.003;

fn merit(trial: &Trial) -> f64 {
    trial.macro_f1 - PRICE_OF_A_GROUP * trial.features.len() as f64
}

impl Trainer<'_> {
    /// The classifier, its report and, if it needs the encoder, the report of its stand-in on words alone.
    pub fn custom(&self, recipe: &Recipe) -> Result<(CustomClassifier, Report, Option<Report>), Interrupted> {
        let (best, _) = self.train(recipe)?;
        if !best.classifier.featurizer.uses_encoder() {
            return Ok((
                CustomClassifier { tuned: None, with_encoder: None, words_alone: best.classifier },
                best.report,
                None,
            ));
        }
        let (words, _) = self.on_words(vec![FeatureGroup::Counts, FeatureGroup::TfIdf])?;
        let classifier = CustomClassifier {
            tuned: None,
            with_encoder: Some(best.classifier),
            words_alone: words.classifier,
        };
        Ok((classifier, best.report, Some(words.report)))
    }

    pub(super) fn on_words(&self, features: Vec<FeatureGroup>) -> Result<(Trained, HeldOut), Interrupted> {
        self.train(&Recipe { algorithm: Some(Algorithm::LinearSvm), features: Some(features) })
    }

    fn train(&self, recipe: &Recipe) -> Result<(Trained, HeldOut), Interrupted> {
        let algorithms = recipe.algorithms(self.readings.len()).into_iter();
        let learners: Vec<_> = algorithms
            .flat_map(|algorithm| algorithm.learners().into_iter().map(move |learner| (algorithm, learner)))
            .collect();
        let embedded = self.readings.iter().any(|reading| reading.embedding.is_some());
        self.choose(&learners, &recipe.feature_sets(embedded))
    }

    /// The first learner picks the features, and the others are tried on those: a sum, where the full grid
    /// would be a product.
    pub(super) fn choose(
        &self,
        learners: &[(Algorithm, Learner)],
        feature_sets: &[Vec<FeatureGroup>],
    ) -> Result<(Trained, HeldOut), Interrupted> {
        let mut candidates = Vec::new();
        for features in feature_sets {
            self.compete(&mut candidates, learners[0], features, &self.featurize(features).1)?;
        }
        let features = candidates[0].trial.features.clone();
        let (featurizer, rows) = self.featurize(&features);
        for &(algorithm, learner) in &learners[1..] {
            if algorithm.takes_embeddings() || !featurizer.uses_encoder() {
                self.compete(&mut candidates, (algorithm, learner), &features, &rows)?;
            }
        }
        let Candidate { learner, held_out, .. } = &candidates[0];
        let model = validation::fit(*learner, &rows, self.set, 0..rows.len());
        let labels = self.set.labels.clone();
        let classifier = Classifier { labels, featurizer, model, sharpness: held_out.sharpness() };
        let report = self.report(candidates.iter().map(|candidate| &candidate.trial), held_out);
        Ok((Trained { classifier, report }, candidates.swap_remove(0).held_out))
    }

    fn featurize(&self, features: &[FeatureGroup]) -> (Featurizer, Vec<Row>) {
        let featurizer = Featurizer::fit(features, self.readings);
        let rows = self.readings.iter().map(|reading| featurizer.row(reading)).collect();
        (featurizer, rows)
    }

    /// Adds a candidate in its place: the best first, and the earlier of two equals.
    fn compete(
        &self,
        candidates: &mut Vec<Candidate>,
        (algorithm, learner): (Algorithm, Learner),
        features: &[FeatureGroup],
        rows: &[Row],
    ) -> Result<(), Interrupted> {
        let held_out = HeldOut::new(learner, rows, self.set, self.checkpoint)?;
        let trial =
            Trial { algorithm, features: features.to_vec(), macro_f1: held_out.confusion().macro_f1() };
        let place = candidates.partition_point(|other| merit(&other.trial) >= merit(&trial));
        candidates.insert(place, Candidate { trial, learner, held_out });
        Ok(())
    }

    /// `tried` come best first, and `held_out` is of the first.
    pub(super) fn report<'t>(
        &self,
        tried: impl IntoIterator<Item = &'t Trial>,
        held_out: &HeldOut,
    ) -> Report {
        let mut trials: Vec<Trial> = Vec::new();
        for trial in tried {
            if !trials
                .iter()
                .any(|better| (better.algorithm, &better.features) == (trial.algorithm, &trial.features))
            {
                trials.push(trial.clone());
            }
        }
        let confusion = held_out.confusion();
        Report {
            algorithm: trials[0].algorithm,
            features: trials[0].features.clone(),
            examples: self.readings.len(),
            accuracy: confusion.accuracy(),
            macro_f1: confusion.macro_f1(),
            classes: report::classes(self.set, self.readings, &confusion),
            confusion,
            trials,
        }
    }
}
