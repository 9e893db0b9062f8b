//! The part of a corpus that lies in a period.

use std::ops::Range;

use super::{Doc, Segment};

use crate::records::Time;
use crate::text::{Language, Term};

/// A pool in which fewer docs than one in so many are in other languages counts as one of a single language.
const MIXED: usize = 10;

/// A thinned pool keeps this many spells of time.
const SPELLS: i64 = 16;

/// A run of one segment's docs.
#[derive(Clone)]
pub struct Slice<'a> {
    pub segment: &'a Segment,
    pub range: Range<u32>,
}

impl<'a> Slice<'a> {
    /// The docs that have `term`, ascending, as `Segment::doc` takes them. Some may be deleted.
    #[inline]
    pub fn postings(&self, term: Term) -> &'a [u32] {
        self.clip(self.segment.by_term.docs(term.0))
    }

    pub fn docs(&self) -> impl DoubleEndedIterator<Item = Doc<'a>> + use<'a> {
        let segment = self.segment;
        self.range.clone().filter_map(move |at| segment.doc(at))
    }

    /// As `count`, for postings that hold most of the docs.
    fn in_one_language(&self, postings: &[u32]) -> usize {
        let Some(&first) = postings.first() else { return 0 };
        let language = |at: u32| self.segment.rows[at as usize].language;
        let deleted = self.segment.deleted.within(&self.range);
        if postings.len() <= deleted.len() {
            return self.count(postings);
        }
        postings.len() - deleted.iter().filter(|&&at| language(at) == language(first)).count()
    }

    fn count(&self, postings: &[u32]) -> usize {
        postings.len() - self.segment.deleted.among(postings)
    }

    fn in_language(&self, language: Language) -> &'a [u32] {
        self.clip(self.segment.by_language.docs(language as u64))
    }

    #[inline]
    fn clip(&self, docs: &'a [u32]) -> &'a [u32] {
        if self.range.len() == self.segment.outline.docs as usize {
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
        self.slices.iter().map(|slice| slice.segment.count(&slice.range)).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.slices.is_empty()
    }

    /// How many docs have `term`.
    pub fn frequency(&self, term: Term) -> usize {
        self.slices.iter().map(|slice| slice.count(slice.postings(term))).sum()
    }

    pub fn with_term(&self, term: Term) -> impl Iterator<Item = Doc<'a>> {
        self.slices.iter().flat_map(move |slice| slice.segment.listed(slice.postings(term)))
    }

    pub fn docs(&self) -> impl Iterator<Item = Doc<'a>> {
        self.slices.iter().flat_map(Slice::docs)
    }

    /// The first and the last doc of each slice.
    pub fn ends(&self) -> impl Iterator<Item = Doc<'a>> + Clone {
        self.slices.iter().flat_map(|slice| [slice.docs().next(), slice.docs().next_back()]).flatten()
    }

    /// The times of its first and its last doc, if all are dated.
    pub fn span(&self) -> Option<(Time, Time)> {
        let times = self.ends().filter_map(Doc::time);
        times.clone().min().zip(times.max())
    }

    /// How many docs there are in each language that has any.
    pub fn languages(&self) -> Vec<(Language, usize)> {
        let mut counts = [0; Language::COUNT];
        for slice in &self.slices {
            for (language, docs) in slice.segment.by_language.iter() {
                counts[language as usize] += slice.in_one_language(slice.clip(docs));
            }
        }
        Language::ALL.into_iter().zip(counts).filter(|&(_, count)| count > 0).collect()
    }

    pub fn in_language(&self, language: Language) -> impl Iterator<Item = Doc<'a>> {
        let slices = self.slices.iter();
        slices.flat_map(move |slice| slice.segment.listed(slice.in_language(language)))
    }

    /// How a language's posts use their terms. Among those of other languages, its everyday words would seem rare.
    pub fn usage(&self, language: Language) -> Usage<'_, 'a> {
        let (all, own) = (
            self.len(),
            self.slices.iter().map(|slice| slice.in_one_language(slice.in_language(language))).sum(),
        );
        let is_mixed = MIXED * (all - own) > all;
        Usage { pool: self, only: is_mixed.then_some(language), posts: if is_mixed { own } else { all } }
    }

    /// The undated docs, and about `share` of the others: those of some spells that are spread evenly over their time.
    /// It takes no look at the docs, and is the same however they arrived.
    pub fn thinned(&self, share: f32) -> Self {
        let (mut thinned, mut dated) = (Self::default(), Self::default());
        for Slice { segment, range } in &self.slices {
            let first_dated = segment.outline.undated.clamp(range.start, range.end);
            thinned.add(segment, range.start..first_dated);
            dated.add(segment, first_dated..range.end);
        }
        let times = dated.ends().map(Doc::micros);
        let Some((first, last)) = times.clone().min().zip(times.max()) else { return thinned };
        let step = (last - first) / SPELLS + 1;
        for start in (0..SPELLS).map(|spell| first + spell * step) {
            let spell = start..start + (step as f64 * f64::from(share)).ceil() as i64;
            for Slice { segment, range } in &dated.slices {
                let within = segment.dated(&spell);
                thinned.add(segment, within.start.max(range.start)..within.end.min(range.end));
            }
        }
        thinned
    }

    pub(super) fn add(&mut self, segment: &'a Segment, range: Range<u32>) {
        if segment.count(&range) > 0 {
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
