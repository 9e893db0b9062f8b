//! What the calibrator is told about each term.

use super::article_features::{ArticleFeatures, ArticleTerms};
use super::feedback::FeedbackSet;
use super::feedback_features::{FeedbackFeatures, FeedbackTerms};
use super::seed::Seed;

use crate::learn::vector::add_scaled;
use crate::text::Term;

/// Taken off the weight of a rival, which can so fall below zero.
const RIVAL_HANDICAP: f32 = 3.0;

/// A row of features for each term.
pub struct Table {
    pub terms: Vec<Term>,
    /// For each term, what is taken off its weight.
    pub handicaps: Vec<f32>,
    pub width: usize,
    values: Vec<f32>,
}

impl Table {
    /// The columns of `of_seed`.
    pub fn seed_columns() -> Vec<&'static str> {
        ArticleFeatures::NAMES.into()
    }

    /// The columns of `of_feedback`.
    pub fn feedback_columns() -> Vec<&'static str> {
        [FeedbackFeatures::NAMES, ArticleFeatures::NAMES].concat()
    }

    pub fn of_seed(seed: &Seed) -> Self {
        let (article, rows) = (ArticleTerms::new(&seed.candidates, seed), seed.candidates.len());
        let values = (0..rows).flat_map(|at| article.features(at).values()).collect();
        Self {
            terms: article.terms(),
            handicaps: vec![0.0; rows],
            width: ArticleFeatures::NAMES.len(),
            values,
        }
    }

    pub fn of_feedback(seed: &Seed, feedback: &FeedbackSet) -> Self {
        let candidates: Vec<_> = feedback.terms.iter().map(|term| term.candidate).collect();
        let article = ArticleTerms::new(&candidates, seed);
        let expanded = FeedbackTerms::new(feedback, &article, seed.pool_size);
        let width = FeedbackFeatures::NAMES.len() + ArticleFeatures::NAMES.len();
        let mut values = Vec::with_capacity(width * candidates.len());
        for at in 0..candidates.len() {
            values.extend(expanded.features(at).values());
            values.extend(article.features(at).values());
        }
        let handicaps = feedback.terms.iter().map(|term| RIVAL_HANDICAP * f32::from(term.is_rival)).collect();
        Self { terms: article.terms(), handicaps, width, values }
    }

    /// For each term, a rough weight that needs no fitting. It is the first column of both kinds of table.
    pub fn saliences(&self) -> impl Iterator<Item = f32> {
        self.rows().map(|row| row[0])
    }

    pub fn rows(&self) -> impl Iterator<Item = &[f32]> {
        self.values.chunks_exact(self.width)
    }

    /// The features of the story's typical term: the mean of the rows, by the square of their salience.
    pub fn summary(&self) -> Vec<f32> {
        let total = self.saliences().map(|salience| salience * salience).sum::<f32>().max(f32::EPSILON);
        let mut summary = vec![0.0; self.width];
        for (salience, row) in self.saliences().zip(self.rows()) {
            add_scaled(&mut summary, salience * salience / total, row);
        }
        summary
    }
}
