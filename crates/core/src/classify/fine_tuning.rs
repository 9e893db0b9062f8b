//! The paper's best system: a fine-tuned transformer. Unless the user says otherwise it is joined with a model on words,
//! which knows the names and slang that the encoder does not.

use serde::{Deserialize, Serialize};

use super::FeatureGroup::{self, Counts, Embeddings, TfIdf};
use super::report::Trial;
use super::validation::{HeldOut, Interrupted, sharpen};
use super::{Algorithm, CustomClassifier, Recipe, Report, Trainer};
use crate::learn::encoder::{Encoder, EncoderError, EncoderId, knows};
use crate::learn::stratified_folds;
use crate::learn::transformer::{Example, Tuned};
use crate::learn::vector::softmax;
use crate::text::Language;

/// One example in so many is held out, to stop the training and to report on it. More than the most would tell no more.
/// Where a class is small more are, so that it has one.
const HELD_OUT: usize = 10;
const MOST_HELD_OUT: usize = 1000;

/// The model on words has this share in the joined log-odds.
const WORDS_SHARE: f32 = 0.35;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct FineTuned {
    /// The encoder whose last layers it replaces.
    base: EncoderId,
    pub is_multilingual: bool,
    model: Tuned,
    words_share: f32,
    sharpness: f32,
}

impl FineTuned {
    /// By the transformer alone. `None` for a text in a language that it does not know, and for all if `base` is another.
    pub(super) fn read(
        &self,
        base: &Encoder,
        texts: &[(&str, Language)],
    ) -> Result<Vec<Option<Vec<f32>>>, EncoderError> {
        let Some(transformer) = base.trainable().filter(|_| base.id() == self.base) else {
            return Ok(vec![None; texts.len()]);
        };
        let is_known = |language| language == Language::English || self.is_multilingual && knows(language);
        let known = Vec::from_iter(texts.iter().filter(|text| is_known(text.1)).map(|text| text.0));
        let mut found =
            base.map_batches(&known, |batch| Ok(self.model.probabilities(transformer, batch)))?.into_iter();
        Ok(texts.iter().map(|text| is_known(text.1).then(|| found.next()).flatten()).collect())
    }

    pub(super) fn probabilities(&self, own: &[f32], on_words: &[f32]) -> Vec<f32> {
        sharpen(&join(own, on_words, self.words_share), self.sharpness)
    }
}

/// A weighted geometric mean.
pub(super) fn join(own: &[f32], other: &[f32], others_share: f32) -> Vec<f32> {
    let log = |probability: &f32| probability.max(f32::MIN_POSITIVE).ln();
    softmax(
        own.iter()
            .zip(other)
            .map(|(own, other)| (1.0 - others_share) * log(own) + others_share * log(other))
            .collect(),
    )
}

impl Trainer<'_> {
    /// As `custom`. `progress` is told the share of the steps that is done.
    pub fn fine_tuned(
        &self,
        recipe: &Recipe,
        base: &Encoder,
        progress: &(dyn Fn(f32) + Sync),
    ) -> anyhow::Result<(CustomClassifier, Report, Option<Report>)> {
        let transformer = base.trainable().ok_or_else(|| anyhow::anyhow!("the encoder cannot be trained"))?;
        let features = recipe.feature_sets(true).swap_remove(0);
        let of_words: Vec<FeatureGroup> =
            features.iter().copied().filter(|&group| group != Embeddings).collect();
        let words_share = if of_words.is_empty() { 0.0 } else { WORDS_SHARE };
        let (words, by_words) =
            self.on_words(if of_words.is_empty() { vec![Counts, TfIdf] } else { of_words })?;

        let (examples, classes) = (self.examples(base)?, &self.set.classes);
        let size = |class| classes.iter().filter(|&&own| own == class).count();
        let smallest = (0..self.set.labels.len()).map(size).min().unwrap_or(HELD_OUT);
        let fold = stratified_folds(classes, HELD_OUT.max(classes.len() / MOST_HELD_OUT).min(smallest))
            .swap_remove(0);
        let [train, test] =
            [&fold.train, &fold.test].map(|part| Vec::from_iter(part.iter().map(|&at| &examples[at])));
        let watch = |done: f32| -> Result<(), Interrupted> {
            progress(done);
            (self.checkpoint)()
        };
        let model = Tuned::fit(transformer, (&train, &test), self.set.labels.len(), &watch)?;

        let joined = |&at: &usize| {
            let own = model.probabilities(transformer, &[&examples[at].tokens]).swap_remove(0);
            join(&own, &sharpen(&by_words.probabilities[at], words.classifier.sharpness), words_share)
        };
        let held_out = HeldOut {
            classes: test.iter().map(|example| example.class).collect(),
            probabilities: fold.test.iter().map(joined).collect(),
        };
        let trial =
            Trial { algorithm: Algorithm::Transformer, features, macro_f1: held_out.confusion().macro_f1() };
        let tuned = FineTuned {
            base: base.id(),
            is_multilingual: self.set.is_multilingual(),
            model,
            words_share,
            sharpness: held_out.sharpness(),
        };
        let classifier =
            CustomClassifier { tuned: Some(tuned), with_encoder: None, words_alone: words.classifier };
        Ok((classifier, self.report([&trial], &held_out), Some(words.report)))
    }

    fn examples(&self, base: &Encoder) -> Result<Vec<Example>, EncoderError> {
        let examples = self.set.texts().into_iter().zip(&self.set.classes);
        examples.map(|((text, _), &class)| Ok(Example { tokens: base.tokens(text)?, class })).collect()
    }
}
