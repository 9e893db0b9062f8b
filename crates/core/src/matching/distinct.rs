//! Choosing distinct tweets, so that a thousand copies of one, or all the tweets of one account, count as one.

use rustc_hash::FxHashSet;

use crate::corpus::{AuthorKey, Doc};
use crate::text::Term;

/// Two tweets are copies when they share this many tenths of the terms that either has.
const COPY_TENTHS: usize = 7;

/// Tweets of which no two are copies or have the same author.
#[derive(Default)]
pub struct DistinctTweets<'a> {
    wordings: Vec<Wording<'a>>,
    authors: FxHashSet<AuthorKey>,
}

impl<'a> DistinctTweets<'a> {
    /// Adds `doc` unless it repeats the wording or the author of an earlier one. Returns whether it was added.
    pub fn admit(&mut self, doc: Doc<'a>) -> bool {
        if doc.terms().is_empty() || doc.author().is_some_and(|author| self.authors.contains(&author)) {
            return false;
        }
        let wording = Wording::of(doc.terms());
        if self.wordings.iter().any(|known| known.is_copy_of(&wording)) {
            return false;
        }
        self.wordings.push(wording);
        self.authors.extend(doc.author());
        true
    }
}

/// Up to `most` distinct tweets. Keys are hashes, so taking the lowest is a fair sample that new tweets barely change.
pub fn sample(mut docs: Vec<Doc<'_>>, most: usize) -> Vec<Doc<'_>> {
    docs.sort_by_cached_key(|doc| doc.key());
    let mut distinct = DistinctTweets::default();
    docs.into_iter().filter(|&doc| distinct.admit(doc)).take(most).collect()
}

pub struct Wording<'a> {
    terms: &'a [Term],
    /// A bit for each term. A bit that only one of two wordings has proves a term that only one has.
    signature: u128,
}

impl<'a> Wording<'a> {
    /// Copies show in their first words, and comparing takes the square of this.
    const COMPARED_TERMS: usize = 64;

    /// Of distinct terms.
    pub fn of(terms: &'a [Term]) -> Self {
        let terms = &terms[..terms.len().min(Self::COMPARED_TERMS)];
        Self { terms, signature: terms.iter().fold(0, |bits, term| bits | 1 << (term.0 % 128)) }
    }

    pub fn is_copy_of(&self, other: &Self) -> bool {
        let total = self.terms.len() + other.terms.len();
        let enough = |shared: usize| 10 * shared >= COPY_TENTHS * (total - shared);
        let at_most = (total - (self.signature ^ other.signature).count_ones() as usize) / 2;
        enough(at_most) && enough(self.terms.iter().filter(|term| other.terms.contains(term)).count())
    }
}
