//! What is new in the talk about an article's subject: the terms that it uses far more than it did before.

use std::ops::Range;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::glossary::{Glossary, expected_share};
use super::subject::Subject;
use super::{Context, hours};
use crate::audience::heaviest;
use crate::corpus::Doc;
use crate::matching::term_filter::TermFilter;
use crate::matching::{Evidence, distinct};
use crate::text::Term;

/// The hours around publication in which an article's news is told most.
const FIRST_DAY: Range<f32> = -3.0..24.0;

const MOST_SAMPLED: usize = 300;
const MOST_TERMS: usize = 80;

/// A term is usual with the subject if this many of its earlier posts have it, and this share of them.
const USUAL_POSTS: f32 = 2.0;
const USUAL_SHARE: f32 = 0.01;

/// The language's own frequencies count for as much as this many earlier posts.
const PRIOR_POSTS: f32 = 200.0;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Bursts {
    /// Ascending by term.
    terms: Vec<(Term, Burst)>,
    filter: TermFilter,
    /// Those of the article's terms that the subject's talk had before, and has no more of now. Ascending.
    usual: Vec<Term>,
    /// How many distinct posts name the subject in the first day.
    pub posts: f32,
    /// The logarithm of how much more that is than on an earlier day. Zero where there are no earlier posts.
    pub surge: f32,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Burst {
    /// The logarithm of the rise.
    pub rise: f32,
    /// Of the first day's posts.
    pub share: f32,
}

impl Bursts {
    /// Also returns the posts whose terms it holds.
    pub fn of<'a>(
        subject: &Subject,
        glossary: &Glossary,
        evidence: &Evidence<'a>,
        context: &Context<'a>,
    ) -> (Self, Vec<Doc<'a>>) {
        let mut now = subject.naming(&evidence.pool);
        now.retain(|&doc| {
            evidence.teaches(doc)
                && hours(context.published_at, doc.time()).is_none_or(|hours| FIRST_DAY.contains(&hours))
        });
        let before =
            subject.some_naming(&context.history).into_iter().filter(|&(doc, _)| evidence.teaches(doc));
        let (before, weights): (Vec<_>, Vec<_>) = before.unzip();
        let days =
            before.iter().filter_map(|doc| hours(doc.time(), context.published_at)).fold(0.0, f32::max)
                / 24.0;
        let surge = ((now.len() as f32 + 2.0) / (weights.iter().sum::<f32>() / days.max(1.0) + 2.0)).ln();
        let (now, before) = (distinct::sample(now, MOST_SAMPLED), distinct::sample(before, MOST_SAMPLED));
        let (counts, earlier) = (count(&now, subject), count(&before, subject));
        let burst = |term: Term| {
            let prior = 1.0 + PRIOR_POSTS * expected_share(term, evidence.language);
            let usual = (earlier.get(&term).unwrap_or(&0.0) + prior) / (before.len() as f32 + PRIOR_POSTS);
            // One use is left out, so that no post vouches for itself.
            let share = (counts[&term] - 1.0) / (now.len() as f32 + 2.0);
            Burst { rise: (share / usual).ln().max(0.0), share }
        };
        let repeated = counts.iter().filter(|&(_, &posts)| posts > 1.0);
        let risen = repeated.map(|(&term, _)| (term, burst(term).rise)).filter(|&(_, rise)| rise > 0.0);
        let mut terms =
            Vec::from_iter(heaviest(risen, MOST_TERMS).into_iter().map(|(term, _)| (term, burst(term))));
        terms.sort_unstable_by_key(|&(term, _)| term);
        let surge = if context.history.is_empty() { 0.0 } else { surge };
        let is_usual = |term: &Term| {
            earlier
                .get(term)
                .is_some_and(|&posts| posts >= USUAL_POSTS.max(USUAL_SHARE * before.len() as f32))
                && (!counts.contains_key(term) || burst(*term).rise < 1.0)
        };
        let usual = glossary.entries.iter().map(|entry| entry.term).filter(is_usual).collect();
        let filter = TermFilter::of(terms.iter().map(|entry| entry.0));
        (Self { terms, filter, usual, posts: now.len() as f32, surge }, now)
    }

    pub fn is_usual(&self, term: Term) -> bool {
        self.usual.binary_search(&term).is_ok()
    }

    pub fn terms(&self) -> impl Iterator<Item = Term> {
        self.terms.iter().map(|entry| entry.0)
    }

    #[inline]
    pub fn get(&self, term: Term) -> Burst {
        if !self.filter.may_hold(term) {
            return Burst::default();
        }
        self.terms.binary_search_by_key(&term, |entry| entry.0).map(|at| self.terms[at].1).unwrap_or_default()
    }
}

fn count(docs: &[Doc], subject: &Subject) -> FxHashMap<Term, f32> {
    let mut counts = FxHashMap::default();
    docs.iter()
        .flat_map(|doc| subject.translate(doc.terms()))
        .for_each(|term| *counts.entry(term).or_default() += 1.0);
    counts
}
