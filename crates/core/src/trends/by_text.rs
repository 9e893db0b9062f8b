//! The category of a trend from its words: Lee et al.'s tf-idf weights and multinomial naive Bayes.

use rustc_hash::FxHashMap;

use crate::audience::heaviest;
use crate::learn::{Dataset, Learner, Model, Row};
use crate::text::Term;

/// The paper's best setting.
const TERMS_PER_CLASS: usize = 1000;

/// Each term with how many of a trend's tweets have it.
pub type Words = [(Term, f32)];

pub struct TextModel {
    /// Each known term's column and idf.
    vocabulary: FxHashMap<Term, (u32, f32)>,
    model: Model,
}

impl TextModel {
    pub fn fit(examples: &[(&Words, usize)], classes: usize) -> Self {
        let mut by_class = vec![FxHashMap::<Term, f32>::default(); classes];
        let mut holders = FxHashMap::<Term, f32>::default();
        for &(words, class) in examples {
            for &(term, uses) in words {
                *by_class[class].entry(term).or_default() += uses;
                *holders.entry(term).or_default() += 1.0;
            }
        }
        let mut vocabulary = FxHashMap::default();
        for (term, _) in by_class.into_iter().flat_map(|uses| heaviest(uses, TERMS_PER_CLASS)) {
            let column = vocabulary.len() as u32;
            vocabulary.entry(term).or_insert((column, ((examples.len() as f32 + 1.0) / holders[&term]).ln()));
        }
        let rows: Vec<Row> = examples.iter().map(|(words, _)| row(words, &vocabulary)).collect();
        let data = Dataset::new(rows.iter().zip(examples.iter().map(|&(_, class)| class)), classes);
        Self { model: Learner::NaiveBayes { smoothing: 1.0 }.fit(&data), vocabulary }
    }

    pub fn knows_any(&self, words: &Words) -> bool {
        words.iter().any(|(term, _)| self.vocabulary.contains_key(term))
    }

    pub fn probabilities(&self, words: &Words) -> Vec<f32> {
        self.model.probabilities(&row(words, &self.vocabulary))
    }
}

fn row(words: &Words, vocabulary: &FxHashMap<Term, (u32, f32)>) -> Row {
    let weigh =
        |(term, uses): &(Term, f32)| vocabulary.get(term).map(|&(column, idf)| (column, uses.ln_1p() * idf));
    Row::sparse(words.iter().filter_map(weigh))
}
