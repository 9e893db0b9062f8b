//! An immutable index of some tweets, ordered by time so that a period is a range of docs.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use super::column::{Column, Lists};
use super::deleted::Deleted;
use super::postings::Postings;
use super::short_links::ShortOnly;
use super::{AuthorKey, Doc, TweetKey, Version};
use crate::links::LinkKey;
use crate::records::{Period, Time};
use crate::text::Term;

/// Sorts before every real time.
pub(super) const UNDATED: i64 = i64::MIN;

/// Stands for a key that a tweet does not have.
pub(super) const ABSENT: u64 = 0;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Row {
    pub key: u64,
    pub author: u64,
    pub account_id: u64,
    pub retweet_of: u64,
    pub reply_to: u64,
    pub quote_of: u64,
    pub version: Version,
    pub language: u32,
    pub post_type: u32,
}

impl Row {
    pub fn parent(&self) -> u64 {
        if self.quote_of == ABSENT { self.reply_to } else { self.quote_of }
    }
}

/// What is known of a segment without reading its columns, so that most of them are never read.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Outline {
    pub first_version: Version,
    pub last_version: Version,
    /// Of the dated docs, in microseconds since 1970.
    pub earliest: i64,
    pub latest: i64,
    pub undated: u32,
    /// The deleted ones too.
    pub docs: u32,
}

/// Cheap to clone.
#[derive(Clone)]
pub struct Segment {
    pub(super) outline: Outline,
    pub(super) deleted: Arc<Deleted>,
    /// The number of the file that its columns are read from.
    pub(super) file: Option<u64>,
    /// Microseconds since 1970.
    pub(super) times: Column<i64>,
    pub(super) rows: Column<Row>,
    pub(super) ids: Lists<u8>,
    pub(super) handles: Lists<u8>,
    pub(super) platforms: Lists<u8>,
    pub(super) terms: Lists<Term>,
    pub(super) tags: Lists<Term>,
    pub(super) links: Lists<LinkKey>,
    pub(super) mentions: Lists<AuthorKey>,
    /// As `AuthorKey::loosely` gives them: its handle, its account's id, and the handle that it credits.
    pub(super) names: Lists<AuthorKey>,
    pub(super) by_name: Postings,
    pub(super) by_key: Postings,
    pub(super) by_original: Postings,
    pub(super) by_parent: Postings,
    pub(super) by_term: Postings,
    pub(super) by_link: Postings,
    pub(super) by_language: Postings,
    /// One for each slot of `by_link`.
    pub(super) addresses: Lists<u8>,
    pub(super) short_only: ShortOnly,
}

impl Segment {
    /// Without the deleted docs, as everywhere.
    pub fn len(&self) -> usize {
        self.outline.docs as usize - self.deleted.docs.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn doc(&self, at: u32) -> Option<Doc<'_>> {
        (!self.deleted.has(at)).then_some(Doc { segment: self, at })
    }

    pub fn docs(&self) -> impl Iterator<Item = Doc<'_>> {
        (0..self.outline.docs).filter_map(|at| self.doc(at))
    }

    #[inline]
    pub(super) fn listed<'a>(&'a self, docs: &'a [u32]) -> impl Iterator<Item = Doc<'a>> {
        docs.iter().filter_map(|&at| self.doc(at))
    }

    pub fn find(&self, key: TweetKey) -> Option<Doc<'_>> {
        self.listed(self.by_key.docs(key.0)).next()
    }

    pub fn deleted(&self) -> &[u32] {
        &self.deleted.docs
    }

    /// The same columns, with these docs marked as deleted too.
    pub fn without(&self, docs: &[u32]) -> Self {
        let mut rest = Self { short_only: self.short_only.for_other_docs(), ..self.clone() };
        Arc::make_mut(&mut rest.deleted).extend(docs);
        rest
    }

    /// With nothing left of its deleted docs.
    pub fn compacted(&self) -> Self {
        if self.deleted().is_empty() { self.clone() } else { Self::of_docs(self.docs()) }
    }

    /// The canonical spelling of a link that some doc here has.
    pub fn address(&self, link: LinkKey) -> Option<&str> {
        self.by_link.slot(link.0).map(|slot| self.addresses.text(slot))
    }

    /// The docs with a time in `period`.
    #[inline]
    pub(super) fn dated(&self, period: &Micros) -> Range<u32> {
        let Outline { earliest, latest, undated, docs, .. } = self.outline;
        let first_from = |time: i64| match time {
            _ if time <= earliest => undated,
            _ if time > latest => docs,
            _ => self.times.partition_point(|&own| own < time) as u32,
        };
        let start = first_from(period.start);
        start..first_from(period.end).max(start)
    }

    /// How many docs of a range are not deleted.
    #[inline]
    pub(super) fn count(&self, range: &Range<u32>) -> usize {
        if range.is_empty() { 0 } else { range.len() - self.deleted.within(range).len() }
    }
}

pub(super) type Micros = Range<i64>;

pub(super) fn micros(period: Period) -> Micros {
    let micros = |time: Option<Time>, open| time.map_or(open, |time| time.timestamp_micros());
    micros(period.from, i64::MIN)..micros(period.to, i64::MAX)
}
