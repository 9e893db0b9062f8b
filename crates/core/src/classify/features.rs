//! From a reading to the row of numbers that a model sees.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Reading;
use crate::learn::Row;
use crate::learn::encoder::EncoderId;
use crate::learn::vector::{normalize, scale};

/// Beyond these, the terms of the fewest examples are dropped.
const MAX_TERMS: usize = 40_000;
/// From this many examples on, single words are known well enough to outweigh the dense columns.
const MANY_EXAMPLES: usize = 2_000;
const DENSE_WEIGHT_AMONG_MANY: f32 = 0.6;
/// The powers of a term's count and of its inverse document frequency. In cross-validation these beat the usual
/// logarithm and first power, most on long texts.
const COUNT_POWER: f32 = 0.75;
const RARITY_POWER: f32 = 1.5;

/// The paper's three groups of features.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema, strum::Display, strum::EnumString,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum FeatureGroup {
    /// Pleasant and unpleasant words, emoji, small words, punctuation, links, hashtags and length.
    Counts,
    TfIdf,
    /// The sentence encoder's vector.
    Embeddings,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Featurizer {
    groups: Vec<FeatureGroup>,
    /// Terms in order, each with the weight of its rarity.
    vocabulary: Vec<(String, f32)>,
    /// Whose embeddings are used, and their length.
    encoder: Option<(EncoderId, usize)>,
    dense_weight: f32,
}

impl Featurizer {
    /// Looks at no label, so one featurizer serves every fold of a cross-validation.
    pub fn fit(groups: &[FeatureGroup], readings: &[Reading]) -> Self {
        let embedding = readings.iter().find_map(|reading| reading.embedding.as_ref());
        let encoder = embedding.filter(|_| groups.contains(&FeatureGroup::Embeddings));
        let encoder = encoder.map(|embedding| (embedding.encoder, embedding.vector.len()));
        let words_lead = groups.contains(&FeatureGroup::TfIdf) && readings.len() >= MANY_EXAMPLES;
        let dense_weight = if words_lead { DENSE_WEIGHT_AMONG_MANY } else { 1.0 };
        let mut featurizer = Self { groups: groups.to_vec(), vocabulary: Vec::new(), encoder, dense_weight };

        let mut holders: FxHashMap<&str, u32> = FxHashMap::default();
        for (term, _) in readings.iter().flat_map(|reading| featurizer.term_counts(reading)) {
            *holders.entry(term).or_default() += 1;
        }
        let mut terms: Vec<_> = holders.into_iter().collect();
        if terms.len() > MAX_TERMS {
            let too_few = terms.select_nth_unstable_by_key(MAX_TERMS, |&(_, holders)| Reverse(holders)).1.1;
            terms.retain(|&(_, holders)| holders > too_few);
        }
        terms.sort_unstable();
        let idf = |holders: u32| ((1 + readings.len()) as f32 / (1 + holders) as f32).ln() + 1.0;
        featurizer.vocabulary = terms
            .into_iter()
            .map(|(term, holders)| (term.to_owned(), idf(holders).powf(RARITY_POWER)))
            .collect();
        featurizer
    }

    pub fn uses_encoder(&self) -> bool {
        self.encoder.is_some()
    }

    /// False if this needs an embedding that the reading lacks, or has from another encoder.
    pub fn suits(&self, reading: &Reading) -> bool {
        self.encoder.is_none_or(|(id, _)| reading.embedding.as_ref().is_some_and(|own| own.encoder == id))
    }

    pub fn row(&self, reading: &Reading) -> Row {
        let mut dense = Vec::new();
        if let Some((_, length)) = self.encoder {
            dense.extend(reading.embedding.iter().flat_map(|embedding| &embedding.vector));
            dense.resize(length, 0.0);
        }
        if self.groups.contains(&FeatureGroup::Counts) {
            dense.extend(&reading.counts);
        }
        scale(&mut dense, self.dense_weight);
        let weigh = |(term, count): (&str, u32)| {
            let column = self.vocabulary.binary_search_by(|(known, _)| known.as_str().cmp(term)).ok()?;
            Some((column as u32, (count as f32).powf(COUNT_POWER) * self.vocabulary[column].1))
        };
        let (columns, mut weights): (Vec<_>, Vec<_>) =
            self.term_counts(reading).into_iter().filter_map(weigh).unzip();
        normalize(&mut weights);
        Row::new(dense, columns.into_iter().zip(weights))
    }

    fn term_counts<'a>(&self, reading: &'a Reading) -> FxHashMap<&'a str, u32> {
        let words = reading.words.iter().flat_map(|word| word.form.iter().chain([&word.term]));
        let words = words.filter(|_| self.groups.contains(&FeatureGroup::TfIdf));
        let marks = reading.marks.iter().filter(|_| self.groups.contains(&FeatureGroup::Counts));
        let mut counts = FxHashMap::default();
        words.chain(marks).for_each(|term| *counts.entry(term.as_str()).or_default() += 1);
        counts
    }
}
