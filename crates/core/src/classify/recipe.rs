//! What a user has decided about a classifier, and what that leaves to try.

use super::FeatureGroup::{self, Counts, Embeddings, TfIdf};
use super::{Algorithm, InvalidTraining, TrainingSet};

/// What is left out is chosen by cross-validation.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Recipe {
    pub algorithm: Option<Algorithm>,
    pub features: Option<Vec<FeatureGroup>>,
}

impl Recipe {
    pub fn check(&self, set: &TrainingSet, has_encoder: bool) -> Result<(), InvalidTraining> {
        if let Some(algorithm) = self.algorithm
            && let Some(limit) = algorithm.example_limit().filter(|&limit| set.classes.len() > limit)
        {
            return Err(InvalidTraining::TooManyForAlgorithm { algorithm, limit });
        }
        let has_embeddings = self.features.as_ref().map(|groups| groups.contains(&Embeddings));
        match has_embeddings {
            _ if self.features.as_ref().is_some_and(Vec::is_empty) => Err(InvalidTraining::NoFeatures),
            Some(false) if self.fine_tunes() => Err(InvalidTraining::TransformerOnWords),
            Some(false) | None if !self.fine_tunes() => Ok(()),
            _ if !self.takes_embeddings() => Err(InvalidTraining::BayesOnEmbeddings),
            _ if !set.is_mostly_encodable() => Err(InvalidTraining::UnknownLanguage),
            _ if !has_encoder => Err(InvalidTraining::NoEncoder),
            _ => Ok(()),
        }
    }

    pub fn fine_tunes(&self) -> bool {
        self.algorithm == Some(Algorithm::Transformer)
    }

    /// Whether the examples are worth encoding.
    pub fn wants_encoder(&self, set: &TrainingSet) -> bool {
        let asked = self.features.as_ref().is_none_or(|groups| groups.contains(&Embeddings));
        asked && self.takes_embeddings() && set.is_mostly_encodable() && !self.fine_tunes()
    }

    fn takes_embeddings(&self) -> bool {
        self.algorithm.is_none_or(Algorithm::takes_embeddings)
    }

    pub(super) fn feature_sets(&self, embedded: bool) -> Vec<Vec<FeatureGroup>> {
        match &self.features {
            Some(groups) => {
                vec![[Counts, TfIdf, Embeddings].into_iter().filter(|group| groups.contains(group)).collect()]
            }
            None if embedded && self.takes_embeddings() => {
                vec![
                    vec![Counts, TfIdf, Embeddings],
                    vec![TfIdf, Embeddings],
                    vec![Embeddings],
                    vec![Counts, TfIdf],
                ]
            }
            None => vec![vec![Counts, TfIdf], vec![TfIdf]],
        }
    }

    pub(super) fn algorithms(&self, examples: usize) -> Vec<Algorithm> {
        self.algorithm.map_or_else(|| Algorithm::contenders(examples), |algorithm| vec![algorithm])
    }
}
