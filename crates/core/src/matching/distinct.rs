//! Choosing distinct tweets, so that a thousand copies of one, or all the tweets of one account, count as one.

use rten_simd::{Isa, SimdOp};
use rustc_hash::FxHashSet;

use crate::corpus::{AuthorKey, Doc};
use crate::text::Term;

/// Two tweets are copies when they share this many tenths of the terms that either has.
const COPY_TENTHS: u64 = 7;

/// Tweets of which no two are copies or have the same author.
#[derive(Default)]
pub struct DistinctTweets<'a> {
    wordings: Vec<Wording<'a>>,
    outlines: Outlines,
    authors: FxHashSet<AuthorKey>,
}

impl<'a> DistinctTweets<'a> {
    /// Adds `doc` unless it repeats the wording or the author of an earlier one. Returns whether it was added.
    pub fn admit(&mut self, doc: Doc<'a>) -> bool {
        if doc.terms().is_empty() || doc.author().is_some_and(|author| self.authors.contains(&author)) {
            return false;
        }
        let wording = Wording::of(doc.terms());
        if MayHoldCopy(&self.outlines, &wording).dispatch()
            && self.wordings.iter().any(|known| known.is_copy_of(&wording))
        {
            return false;
        }
        self.outlines.push(&wording);
        self.wordings.push(wording);
        self.authors.extend(doc.author());
        true
    }
}

/// The signatures and lengths of some wordings, in columns, so that the processor compares several at once.
#[derive(Default)]
struct Outlines {
    low: Vec<u64>,
    high: Vec<u64>,
    lengths: Vec<u64>,
}

impl Outlines {
    fn push(&mut self, wording: &Wording) {
        self.low.push(wording.signature as u64);
        self.high.push((wording.signature >> 64) as u64);
        self.lengths.push(wording.terms.len() as u64);
    }
}

struct MayHoldCopy<'a>(&'a Outlines, &'a Wording<'a>);

impl SimdOp for MayHoldCopy<'_> {
    type Output = bool;

    #[inline(always)]
    fn eval<I: Isa>(self, _: I) -> bool {
        let Self(known, Wording { terms, signature }) = self;
        let mut close = 0;
        for ((low, high), length) in known.low.iter().zip(&known.high).zip(&known.lengths) {
            let differing =
                (low ^ *signature as u64).count_ones() + (high ^ (signature >> 64) as u64).count_ones();
            close |= u64::from(are_few(differing.into(), length + terms.len() as u64));
        }
        close != 0
    }
}

/// Whether two wordings with `total` terms between them are copies, if so many of those are in only one.
#[inline(always)]
fn are_few(differing: u64, total: u64) -> bool {
    differing * (10 + COPY_TENTHS) <= total * (10 - COPY_TENTHS)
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
        let total = (self.terms.len() + other.terms.len()) as u64;
        let shared = || self.terms.iter().filter(|term| other.terms.contains(term)).count() as u64;
        are_few((self.signature ^ other.signature).count_ones().into(), total)
            && are_few(total - 2 * shared(), total)
    }
}
