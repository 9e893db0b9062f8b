//! The paper's training set (its sections 4.1 to 4.3): linking tweets and the article's sentences, less duplicates.

use std::collections::BTreeMap;

use crate::corpus::TweetKey;
use crate::matching::judgement::distinct_terms;
use crate::matching::matcher::keys;
use crate::matching::{Evidence, TooLittle, Training, distinct};
use crate::text::{self, Term};

/// The fewest that the paper lists for an article.
const FEWEST_EXAMPLES: usize = 3;

/// Of linking tweets, and again of sentences.
const MOST_EXAMPLES: usize = 1000;

/// The paper did best with the words that are "found at least twice".
const FEWEST_OCCURRENCES: u32 = 2;

/// Relevant examples, as binary vectors.
pub struct Examples {
    /// The terms that are features, ascending, each with the number of examples that have it.
    pub features: Vec<(Term, u32)>,
    /// Each example's features, by position, ascending.
    pub rows: Vec<Vec<u32>>,
    pub sources: Box<[TweetKey]>,
}

impl Examples {
    pub fn gather(evidence: &Evidence, training: Training) -> Result<Self, TooLittle> {
        let linking = distinct::sample(evidence.linking_for(training), MOST_EXAMPLES);
        let (title, body) = evidence.text_for(training);
        let sentences = std::iter::once(title).chain(text::sentences(body)).take(MOST_EXAMPLES);
        let mut texts: Vec<_> =
            sentences.map(|sentence| distinct_terms(sentence, evidence.language)).collect();
        texts.extend(linking.iter().map(|doc| doc.terms().to_vec()));
        texts.iter_mut().for_each(|terms| terms.sort_unstable());
        texts.retain(|terms| !terms.is_empty());
        texts.sort_unstable();
        texts.dedup();
        if texts.len() < FEWEST_EXAMPLES {
            return Err(TooLittle::FewExamples { training, found: texts.len(), needed: FEWEST_EXAMPLES });
        }

        let mut counts = BTreeMap::<Term, u32>::new();
        texts.iter().flatten().for_each(|&term| *counts.entry(term).or_default() += 1);
        let features: Vec<_> = counts.into_iter().filter(|&(_, count)| count >= FEWEST_OCCURRENCES).collect();
        if features.is_empty() {
            return Err(TooLittle::NoSharedWords(training));
        }
        let position =
            |term: &Term| features.binary_search_by_key(term, |feature| feature.0).ok().map(|at| at as u32);
        let rows = texts.iter().map(|terms| terms.iter().filter_map(position).collect()).collect();
        Ok(Self { features, rows, sources: keys(linking) })
    }

    /// The paper's irrelevant class: half as many examples again, all zeros.
    pub fn artificial_negatives(&self) -> usize {
        self.rows.len().div_ceil(2)
    }

    /// Each feature, with a function of the number of examples that have it.
    pub fn weigh(&self, weight: impl Fn(f32) -> f32) -> impl Iterator<Item = (Term, f32)> {
        self.features.iter().map(move |&(term, count)| (term, weight(count as f32)))
    }
}
