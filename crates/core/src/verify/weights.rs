//! What a term is worth.

use crate::learn::vector::normalize;
use crate::text::{self, Language, Term};

/// The built-in frequencies count as this many articles, so that a few real ones don't decide what is rare.
const PRIOR_ARTICLES: f32 = 1000.0;
const SHORT_ARTICLE_WORDS: f32 = 30.0;
/// Keeps the worth of the rarest terms, and so the scale of the scores, from growing with the collection.
const LEAST_SHARE: f32 = 5e-5;

/// The inverse document frequency of a term that `holders` of all `articles` have. The more `words` an article
/// has on average, the likelier it is to have any term by chance.
pub fn rarity(term: Term, language: Language, holders: usize, articles: usize, words: f32) -> f32 {
    let prior = (words.max(SHORT_ARTICLE_WORDS) * text::frequency(term, language)).min(1.0);
    let share = (holders as f32 + PRIOR_ARTICLES * prior) / (articles as f32 + PRIOR_ARTICLES);
    (-(share + LEAST_SHARE).ln()).max(0.0)
}

/// The distinct terms in order, each with its count.
pub fn counted(mut terms: Vec<Term>) -> Vec<(Term, f32)> {
    terms.sort_unstable();
    terms.chunk_by(Term::eq).map(|run| (run[0], run.len() as f32)).collect()
}

/// A tf-idf vector of length one. It uses the built-in frequencies alone, so other articles never change it.
#[derive(Debug, Clone, PartialEq)]
pub struct TermVector {
    terms: Vec<Term>,
    weights: Vec<f32>,
}

impl TermVector {
    pub fn new(terms: Vec<Term>, language: Language) -> Self {
        let weigh =
            |(term, count): (Term, f32)| (term, (1.0 + count.ln()) * rarity(term, language, 0, 0, 0.0));
        let (terms, mut weights): (Vec<_>, Vec<_>) = counted(terms).into_iter().map(weigh).unzip();
        normalize(&mut weights);
        Self { terms, weights }
    }

    pub fn terms(&self) -> &[Term] {
        &self.terms
    }

    pub fn has(&self, term: Term) -> bool {
        self.terms.binary_search(&term).is_ok()
    }

    /// Takes time by the length of `self`, so that should be the shorter.
    pub fn cosine(&self, other: &Self) -> f32 {
        let shared = self.terms.iter().zip(&self.weights).filter_map(|(term, weight)| {
            other.terms.binary_search(term).ok().map(|found| weight * other.weights[found])
        });
        shared.fold(0.0, |sum, product| sum + product).min(1.0)
    }
}
