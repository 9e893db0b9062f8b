//! The terms that a matcher knows, each with its weight.

use serde::{Deserialize, Serialize};

use super::term_filter::TermFilter;
use crate::text::Term;

/// The heaviest term's weight, in steps.
const STEPS: f32 = 2048.0;

/// Weights are whole steps, so that their sum is exact in any order.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Profile {
    /// Ascending.
    entries: Box<[(Term, i16)]>,
    step: f32,
    filter: TermFilter,
}

impl Profile {
    /// From distinct terms. Those whose weight rounds to nothing are left out.
    pub fn new(weights: impl IntoIterator<Item = (Term, f32)>) -> Self {
        let weights: Vec<_> = weights.into_iter().collect();
        let step = weights.iter().map(|(_, weight)| weight.abs()).fold(f32::EPSILON, f32::max) / STEPS;
        let rounded = weights.iter().map(|&(term, weight)| (term, (weight / step).round() as i16));
        let mut entries: Vec<_> = rounded.filter(|&(_, steps)| steps != 0).collect();
        entries.sort_unstable();
        Self { filter: TermFilter::of(entries.iter().map(|entry| entry.0)), entries: entries.into(), step }
    }

    pub fn entries(&self) -> &[(Term, i16)] {
        &self.entries
    }

    /// The weight of one step.
    pub fn step(&self) -> f32 {
        self.step
    }

    #[inline]
    pub fn steps(&self, term: Term) -> i32 {
        self.entries.binary_search_by_key(&term, |entry| entry.0).map_or(0, |at| self.entries[at].1.into())
    }

    pub fn weight(&self, term: Term) -> f32 {
        self.steps(term) as f32 * self.step
    }

    /// The weight that these distinct terms collect.
    #[inline]
    pub fn sum(&self, terms: &[Term]) -> f32 {
        let may_be_known = terms.iter().filter(|term| self.filter.may_hold(**term));
        may_be_known.map(|&term| self.steps(term)).sum::<i32>() as f32 * self.step
    }
}
