//! A matcher's answer about one text.

use serde::Serialize;
use utoipa::ToSchema;

use super::Matcher;
use crate::text::{self, Language, Term};

/// With fewer terms than this, a text on the story is more likely missed than found.
const FEWEST_TERMS: usize = 3;

#[derive(Debug, Clone, PartialEq)]
pub struct Judgement {
    pub score: f32,
    /// The words that made the score, heaviest first, if they were asked for.
    pub terms: Option<Vec<WordWeight>>,
    pub caveat: Option<Caveat>,
}

#[derive(Debug, Clone, PartialEq, Serialize, ToSchema)]
pub struct WordWeight {
    /// As the text first writes it.
    #[schema(example = "aground")]
    pub word: String,
    /// Its share of the evidence for the text. The positive shares add up to 1; a negative one speaks against it.
    #[schema(example = 0.4)]
    pub weight: f32,
}

/// Why a low score may not mean that the text is about something else.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Caveat {
    /// It has fewer than three meaningful words.
    TooShort,
    /// It is not in the article's language, and is judged by a translation of its words.
    OtherLanguage,
    /// The article's language has no word lists, and too few posts yet to learn its common words from. Only a text with
    /// one of its names is judged.
    UnknownLanguage,
    /// The article's `require` or `exclude` rules it out.
    EditorWords,
}

impl Matcher {
    /// Gives the score that a stored tweet with this text and language has.
    pub fn judge(&self, text: &str, language: Language, explain: bool) -> Judgement {
        let terms = distinct_terms(text, language);
        let caveat = if terms.len() < FEWEST_TERMS {
            Some(Caveat::TooShort)
        } else {
            (language != self.language).then_some(Caveat::OtherLanguage)
        };
        Judgement {
            score: self.model.score(&terms),
            terms: explain.then(|| self.explain(text, language, &terms, |term| vec![term])),
            caveat,
        }
    }

    /// Each word takes the weight of those of `terms` that its own term `stands_for`.
    pub(super) fn explain(
        &self,
        text: &str,
        language: Language,
        terms: &[Term],
        stands_for: impl Fn(Term) -> Vec<Term>,
    ) -> Vec<WordWeight> {
        let mut unexplained: Vec<f32> =
            terms.iter().map(|&term| self.model.contribution(term, terms)).collect();
        let in_favour = unexplained.iter().filter(|&&weight| weight > 0.0).sum::<f32>();
        let total = if in_favour > 0.0 { in_favour } else { -unexplained.iter().sum::<f32>() };
        let weigh = |token: text::Token| {
            let places = stands_for(Term::of(&token.term?))
                .into_iter()
                .filter_map(|term| terms.iter().position(|&own| own == term));
            let weight: f32 = places.map(|at| std::mem::take(&mut unexplained[at])).sum();
            (weight != 0.0).then(|| WordWeight { word: token.text, weight: weight / total })
        };
        let mut words: Vec<_> = text::tokens(text, language).into_iter().filter_map(weigh).collect();
        words.sort_by(|a, b| b.weight.total_cmp(&a.weight));
        words
    }
}

/// As the index keeps them: in the order of their first use.
pub(super) fn distinct_terms(text: &str, language: Language) -> Vec<Term> {
    text::distinct(text::terms(text, language))
}
