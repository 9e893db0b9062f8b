//! The part of a corpus that lies in a period.

use std::ops::Range;

use super::{Doc, Segment};

use crate::text::{Language, Term};

/// A pool in which fewer docs than one in so many are in other languages counts as one of a single language.
const MIXED: usize = 10;

/// A run of one segment's docs.
#[derive(Clone)]
pub struct Slice<'a> {
    pub segment: &'a Segment,
    pub range: Range<u32>,
}

impl<'a> Slice<'a> {
    /// The docs that have `term`, ascending, as `Segment::doc` takes them.
    #[inline]
    pub fn postings(&self, term: Term) -> &'a [u32] {
        self.clip(self.segment.by_term.docs(term.0))
    }

    pub fn docs(&self) -> impl Iterator<Item = Doc<'a>> + use<'a> {
        let segment = self.segment;
        self.range.clone().map(move |at| segment.doc(at))
    }

    fn in_language(&self, language: Language) -> &'a [u32] {
        self.clip(self.segment.by_language.docs(language as u64))
    }

    #[inline]
    fn clip(&self, docs: &'a [u32]) -> &'a [u32] {
        if self.range.len() == self.segment.len() {
            return docs;
        }
        let docs = &docs[docs.partition_point(|&at| at < self.range.start)..];
        &docs[..docs.partition_point(|&at| at < self.range.end)]
    }
}

/// The order of its slices and docs depends on how the tweets arrived; nothing else about it does.
#[derive(Clone, Default)]
pub struct Pool<'a> {
    pub slices: Vec<Slice<'a>>,
}

impl<'a> Pool<'a> {
    pub fn len(&self) -> usize {
        self.slices.iter().map(|slice| slice.range.len()).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.slices.is_empty()
    }

    /// How many docs have `term`.
    pub fn frequency(&self, term: Term) -> usize {
        self.slices.iter().map(|slice| slice.postings(term).len()).sum()
    }

    pub fn with_term(&self, term: Term) -> impl Iterator<Item = Doc<'a>> {
        self.slices.iter().flat_map(move |slice| slice.postings(term).iter().map(|&at| slice.segment.doc(at)))
    }

    pub fn docs(&self) -> impl Iterator<Item = Doc<'a>> {
        self.slices.iter().flat_map(Slice::docs)
    }

    /// How many docs there are in each language that has any.
    pub fn languages(&self) -> Vec<(Language, usize)> {
        let mut counts = [0; Language::COUNT];
        for slice in &self.slices {
            for (language, docs) in slice.segment.by_language.iter() {
                counts[language as usize] += slice.clip(docs).len();
            }
        }
        Language::ALL.into_iter().zip(counts).filter(|&(_, count)| count > 0).collect()
    }

    pub fn in_language(&self, language: Language) -> impl Iterator<Item = Doc<'a>> {
        let slices = self.slices.iter();
        slices.flat_map(move |slice| slice.in_language(language).iter().map(|&at| slice.segment.doc(at)))
    }

    /// How a language's posts use their terms. Among those of other languages, its everyday words would seem rare.
    pub fn usage(&self, language: Language) -> Usage<'_, 'a> {
        let (all, own) =
            (self.len(), self.slices.iter().map(|slice| slice.in_language(language).len()).sum());
        let is_mixed = MIXED * (all - own) > all;
        Usage { pool: self, only: is_mixed.then_some(language), posts: if is_mixed { own } else { all } }
    }

    pub(super) fn add(&mut self, segment: &'a Segment, range: Range<u32>) {
        if !range.is_empty() {
            self.slices.push(Slice { segment, range });
        }
    }
}

#[derive(Clone, Copy)]
pub struct Usage<'p, 'a> {
    pool: &'p Pool<'a>,
    only: Option<Language>,
    pub posts: usize,
}

impl Usage<'_, '_> {
    /// How many of the posts have `term`.
    pub fn frequency(self, term: Term) -> usize {
        match self.only {
            Some(language) => self.pool.with_term(term).filter(|doc| doc.language() == language).count(),
            None => self.pool.frequency(term),
        }
    }
}
