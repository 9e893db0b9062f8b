//! From a text's terms to its score.

use serde::{Deserialize, Serialize};

use super::curve::Curve;
use super::profile::Profile;
use super::tree::AlternatingTree;
use crate::text::Term;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Model {
    pub profile: Profile,
    pub rule: Rule,
}

/// Turns the weight that a text collects, and its number of terms, into a score.
/// More weight never lowers a score and more terms never raise it, which the search relies on.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Rule {
    Calibrated(Curve),
    Cosine,
    Logistic {
        bias: f32,
    },
    Mean,
    /// Ignores the weights, which only say what terms it asks about.
    Tree(AlternatingTree),
}

impl Model {
    /// In 0..=1, for distinct terms in any order. Zero when they collect no weight.
    #[inline]
    pub fn score(&self, terms: &[Term]) -> f32 {
        self.score_of_sum(self.profile.sum(terms), terms)
    }

    /// For a caller that knows what weight the terms collect.
    #[inline]
    pub fn score_of_sum(&self, sum: f32, terms: &[Term]) -> f32 {
        if sum <= 0.0 {
            return 0.0;
        }
        let length = terms.len() as f32;
        match &self.rule {
            Rule::Calibrated(curve) => sigmoid(curve.log_odds(sum, terms.len())),
            Rule::Cosine => (sum / length.sqrt()).min(1.0),
            Rule::Logistic { bias } => sigmoid(sum + bias),
            Rule::Mean => (sum / length).min(1.0),
            Rule::Tree(tree) => sigmoid(tree.margin(terms)),
        }
    }

    /// A weight below which no text of at least `length` terms scores `bar`.
    pub fn least_sum(&self, bar: f32, length: usize) -> f32 {
        // Far wider than any rounding in `score`.
        let bar = (bar - 1e-4).max(0.0);
        match &self.rule {
            Rule::Calibrated(curve) => curve.least_sum(logit(bar), length),
            Rule::Cosine => bar * (length as f32).sqrt(),
            Rule::Logistic { bias } => logit(bar) - bias,
            Rule::Mean => bar * length as f32,
            Rule::Tree(_) => 0.0,
        }
    }

    /// What `term`, one of `terms`, adds to their evidence.
    pub fn contribution(&self, term: Term, terms: &[Term]) -> f32 {
        match &self.rule {
            Rule::Tree(tree) if self.profile.steps(term) != 0 => {
                let others: Vec<Term> = terms.iter().copied().filter(|&other| other != term).collect();
                tree.margin(terms) - tree.margin(&others)
            }
            _ => self.profile.weight(term),
        }
    }
}

pub fn sigmoid(log_odds: f32) -> f32 {
    1.0 / (1.0 + (-log_odds).exp())
}

pub fn logit(probability: f32) -> f32 {
    (probability / (1.0 - probability)).ln()
}
