//! Labelled examples, checked to be enough to learn from.

use std::collections::{BTreeMap, HashSet};

use super::Algorithm;

use crate::learn::encoder::{is_multilingual, knows};
use crate::records::Example;
use crate::text::Language;

pub const FOLDS: usize = 5;

pub const MAX_EXAMPLES: usize = 50_000;
const MAX_LABELS: usize = 50;
const MAX_LABEL_BYTES: usize = 100;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum InvalidTraining {
    #[error("there are {0} examples, and the most is {MAX_EXAMPLES}")]
    TooManyExamples(usize),
    #[error("example {0} has no text")]
    EmptyText(usize),
    #[error("example {0} needs a label of 1 to {MAX_LABEL_BYTES} bytes without control characters")]
    BadLabel(usize),
    #[error("a classifier needs examples of at least two different labels")]
    TooFewLabels,
    #[error("the examples have {0} different labels, and the most is {MAX_LABELS}")]
    TooManyLabels(usize),
    #[error("each label needs at least {FOLDS} different examples, and `{label}` has {found}")]
    TooFewExamples { label: String, found: usize },
    #[error("`{algorithm}` takes at most {limit} examples; choose another `algorithm`")]
    TooManyForAlgorithm { algorithm: Algorithm, limit: usize },
    #[error("`features` is empty; leave it out to have them chosen")]
    NoFeatures,
    #[error("`naive_bayes` cannot use `embeddings`, which are not counts")]
    BayesOnEmbeddings,
    #[error(
        "`embeddings` and `transformer` need an encoder for the examples' language, and this server has none; see /status"
    )]
    NoEncoder,
    #[error(
        "`embeddings` and `transformer` need examples that are mostly in a language that an encoder knows"
    )]
    UnknownLanguage,
    #[error("a `transformer` needs `embeddings` among its `features`")]
    TransformerOnWords,
}

#[derive(Debug, Clone)]
pub struct TrainingSet {
    /// In alphabetical order. A class is a position here.
    pub(super) labels: Vec<String>,
    pub(super) classes: Vec<usize>,
    texts: Vec<(String, Language)>,
}

impl TrainingSet {
    /// Without a `language`, each text's is detected. A repeated example counts once: in two folds it
    /// would make the cross-validation look better than it is.
    pub fn new(examples: &[Example], language: Option<&str>) -> Result<Self, InvalidTraining> {
        if examples.len() > MAX_EXAMPLES {
            return Err(InvalidTraining::TooManyExamples(examples.len()));
        }
        let (mut seen, mut kept) = (HashSet::new(), Vec::new());
        let mut sizes: BTreeMap<&str, usize> = BTreeMap::new();
        for (example, number) in examples.iter().zip(1..) {
            let (text, label) = (example.text.trim(), example.label.trim());
            if text.is_empty() {
                return Err(InvalidTraining::EmptyText(number));
            }
            if !(1..=MAX_LABEL_BYTES).contains(&label.len()) || label.contains(char::is_control) {
                return Err(InvalidTraining::BadLabel(number));
            }
            if seen.insert((text, label)) {
                kept.push((text, label));
                *sizes.entry(label).or_default() += 1;
            }
        }
        match sizes.len() {
            0 | 1 => return Err(InvalidTraining::TooFewLabels),
            2..=MAX_LABELS => {}
            labels => return Err(InvalidTraining::TooManyLabels(labels)),
        }
        if let Some((label, &found)) = sizes.iter().find(|&(_, &size)| size < FOLDS) {
            return Err(InvalidTraining::TooFewExamples { label: (*label).to_owned(), found });
        }

        Ok(Self {
            classes: kept.iter().map(|&(_, label)| sizes.range(..label).count()).collect(),
            texts: kept.iter().map(|&(text, _)| (text.to_owned(), Language::of(language, text))).collect(),
            labels: sizes.into_keys().map(str::to_owned).collect(),
        })
    }

    pub fn labels(&self) -> &[String] {
        &self.labels
    }

    pub fn texts(&self) -> Vec<(&str, Language)> {
        self.texts.iter().map(|(text, language)| (text.as_str(), *language)).collect()
    }

    pub(super) fn is_mostly_encodable(&self) -> bool {
        2 * self.texts.iter().filter(|(_, language)| knows(*language)).count() > self.texts.len()
    }

    /// Whether it needs the multilingual encoder.
    pub fn is_multilingual(&self) -> bool {
        is_multilingual(self.texts.iter().map(|&(_, language)| (language, 1)))
    }
}
