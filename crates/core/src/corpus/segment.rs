//! An immutable index of some tweets, ordered by time so that a period is a range of docs.

use std::io;
use std::ops::{Range, RangeInclusive};

use bytemuck::{Pod, Zeroable};

use super::column::{Column, Lists, Scratch};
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

pub struct Segment {
    pub(super) versions: RangeInclusive<Version>,
    pub(super) undated: u32,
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
    pub fn len(&self) -> usize {
        self.times.len()
    }

    pub fn is_empty(&self) -> bool {
        self.times.is_empty()
    }

    #[inline]
    pub fn doc(&self, at: u32) -> Doc<'_> {
        Doc { segment: self, at }
    }

    pub fn docs(&self) -> impl Iterator<Item = Doc<'_>> {
        (0..self.len() as u32).map(|at| self.doc(at))
    }

    pub fn find(&self, key: TweetKey) -> Option<Doc<'_>> {
        self.by_key.docs(key.0).first().map(|&at| self.doc(at))
    }

    /// The canonical spelling of a link that some doc here has.
    pub fn address(&self, link: LinkKey) -> Option<&str> {
        self.by_link.slot(link.0).map(|slot| self.addresses.text(slot))
    }

    /// The docs with a time in `period`.
    pub fn dated(&self, period: Period) -> Range<u32> {
        let first_from = |time: Time| self.times.partition_point(|&t| t < time.timestamp_micros()) as u32;
        let start = period.from.map_or(self.undated, first_from);
        start..period.to.map_or(self.len() as u32, first_from).max(start)
    }

    pub(super) fn is_on_heap(&self) -> bool {
        matches!(self.rows, Column::Heap(_))
    }

    /// Moves the segment out of memory, to scratch files in `folder`. What fails to move stays usable.
    pub(super) fn spill(&mut self, scratch: &Scratch) -> io::Result<()> {
        self.times.spill(scratch)?;
        self.rows.spill(scratch)?;
        self.terms.spill(scratch)?;
        self.tags.spill(scratch)?;
        self.links.spill(scratch)?;
        self.mentions.spill(scratch)?;
        for texts in [&mut self.ids, &mut self.handles, &mut self.platforms, &mut self.addresses] {
            texts.spill(scratch)?;
        }
        for postings in [
            &mut self.by_key,
            &mut self.by_original,
            &mut self.by_parent,
            &mut self.by_term,
            &mut self.by_link,
            &mut self.by_language,
        ] {
            postings.spill(scratch)?;
        }
        Ok(())
    }
}
