//! The part of a corpus that lies in a period.

use std::ops::Range;

use super::{Doc, Segment};

use crate::text::Term;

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

    pub(super) fn add(&mut self, segment: &'a Segment, range: Range<u32>) {
        if !range.is_empty() {
            self.slices.push(Slice { segment, range });
        }
    }
}
