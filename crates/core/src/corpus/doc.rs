//! One tweet as the index knows it.

use std::fmt;

use super::segment::{ABSENT, Row, UNDATED};
use super::{AuthorKey, Segment, TweetKey, Version};
use crate::links::LinkKey;
use crate::records::{PostType, Time};
use crate::text::{Language, Term};

#[derive(Clone, Copy)]
pub struct Doc<'a> {
    pub(super) segment: &'a Segment,
    pub(super) at: u32,
}

fn present(key: u64) -> Option<u64> {
    (key != ABSENT).then_some(key)
}

impl<'a> Doc<'a> {
    #[inline]
    pub(super) fn row(self) -> &'a Row {
        &self.segment.rows[self.at as usize]
    }

    pub(crate) fn micros(self) -> i64 {
        self.segment.times[self.at as usize]
    }

    pub fn id(self) -> &'a str {
        self.segment.ids.text(self.at as usize)
    }

    #[inline]
    pub fn key(self) -> TweetKey {
        TweetKey(self.row().key)
    }

    /// The version of the corpus in which the tweet was last written.
    pub fn version(self) -> Version {
        self.row().version
    }

    pub fn time(self) -> Option<Time> {
        Some(self.micros()).filter(|&micros| micros != UNDATED).and_then(Time::from_timestamp_micros)
    }

    /// Distinct, in the order of their first appearance.
    #[inline]
    pub fn terms(self) -> &'a [Term] {
        self.segment.terms.get(self.at as usize)
    }

    /// With its whole hashtags, which are in no postings.
    pub fn terms_and_tags(self) -> impl Iterator<Item = Term> + use<'a> {
        self.terms().iter().chain(self.segment.tags.get(self.at as usize)).copied()
    }

    pub fn language(self) -> Language {
        Language::ALL[self.row().language as usize]
    }

    pub fn post_type(self) -> PostType {
        PostType::from_repr(self.row().post_type as u8).unwrap_or(PostType::Original)
    }

    pub fn platform(self) -> Option<&'a str> {
        Some(self.segment.platforms.text(self.at as usize)).filter(|name| !name.is_empty())
    }

    pub fn author(self) -> Option<AuthorKey> {
        present(self.row().author).map(AuthorKey)
    }

    pub fn account_id(self) -> Option<AuthorKey> {
        present(self.row().account_id).map(AuthorKey)
    }

    pub fn handle(self) -> Option<&'a str> {
        Some(self.segment.handles.text(self.at as usize)).filter(|handle| !handle.is_empty())
    }

    /// The accounts in the record's `mentions`, or else those written with `@` in its text.
    pub fn mentions(self) -> &'a [AuthorKey] {
        self.segment.mentions.get(self.at as usize)
    }

    pub fn links(self) -> &'a [LinkKey] {
        self.segment.links.get(self.at as usize)
    }

    /// The canonical spelling of one of its links.
    pub fn address(self, link: LinkKey) -> Option<&'a str> {
        self.segment.address(link)
    }

    /// Each link with its canonical spelling.
    pub fn addresses(self) -> impl Iterator<Item = (LinkKey, &'a str)> {
        self.links().iter().filter_map(move |&link| Some((link, self.address(link)?)))
    }

    pub fn retweet_of(self) -> Option<TweetKey> {
        present(self.row().retweet_of).map(TweetKey)
    }

    pub fn reply_to(self) -> Option<TweetKey> {
        present(self.row().reply_to).map(TweetKey)
    }

    /// The tweet that it quotes, or else the one that it answers.
    pub fn parent(self) -> Option<TweetKey> {
        present(self.row().parent()).map(TweetKey)
    }

    pub fn quote_of(self) -> Option<TweetKey> {
        present(self.row().quote_of).map(TweetKey)
    }
}

impl fmt::Debug for Doc<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Doc({})", self.id())
    }
}
