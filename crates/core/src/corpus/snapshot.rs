//! All segments at one moment, and how the next moment's are made from them.

use std::cmp::Reverse;
use std::iter::successors;
use std::sync::Arc;

use super::postings::Postings;
use super::segment::micros;
use super::{AuthorKey, Doc, Pool, Segment, TweetKey, Version};
use crate::links::LinkKey;
use crate::records::{Period, Tweet};

/// Bounds the cost of a merge, and of compacting a segment.
pub(super) const MAX_SEGMENT_DOCS: usize = 1 << 17;

/// From this size a segment merges no further.
pub const SEALED_DOCS: usize = MAX_SEGMENT_DOCS / 2;

/// A segment is compacted at once when more than one doc in so many is deleted.
const MOSTLY_DELETED: usize = 4;

/// Every search looks each term up in each segment, so small ones merge past this many.
const MAX_OPEN_SEGMENTS: usize = 10;

/// Real chains have one step. The bound is for made-up records that retweet each other.
const MAX_RETWEET_CHAIN: usize = 8;

/// Cheap to clone.
#[derive(Clone, Default)]
pub struct Corpus {
    /// The last written first, since most look-ups are for recent tweets.
    pub(super) segments: Vec<Arc<Segment>>,
    pub version: Version,
}

impl Corpus {
    /// Their tweets have distinct ids.
    pub fn of_segments(segments: impl IntoIterator<Item = Arc<Segment>>, version: Version) -> Self {
        Self { segments: segments.into_iter().filter(|segment| !segment.is_empty()).collect(), version }
    }

    pub fn segments(&self) -> &[Arc<Segment>] {
        &self.segments
    }

    pub fn of_tweets(tweets: &[Tweet]) -> Self {
        let mut corpus = Self::default();
        for part in tweets.chunks(MAX_SEGMENT_DOCS) {
            corpus.add(Segment::of_tweets(part.iter().map(|tweet| (tweet, 0))));
        }
        corpus
    }

    pub fn len(&self) -> usize {
        self.segments.iter().map(|segment| segment.len()).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.segments.is_empty()
    }

    pub fn find(&self, key: TweetKey) -> Option<Doc<'_>> {
        self.segments.iter().find_map(|segment| segment.find(key))
    }

    /// The tweet that `doc` retweets, if it is here.
    pub fn original_of(&self, doc: Doc) -> Option<Doc<'_>> {
        self.find(doc.retweet_of().filter(|&original| original != doc.key())?)
    }

    /// A tweet, then the stored original that it retweets, and so on.
    pub fn lineage<'a>(&'a self, doc: Doc<'a>) -> impl Iterator<Item = Doc<'a>> + Clone {
        successors(Some(doc), |&doc| self.original_of(doc)).take(MAX_RETWEET_CHAIN)
    }

    pub fn retweets_of(&self, key: TweetKey) -> impl Iterator<Item = Doc<'_>> {
        self.listed(|segment| &segment.by_original, key.0)
    }

    /// The tweet that `doc` quotes or answers, if it is here.
    pub fn parent_of(&self, doc: Doc) -> Option<Doc<'_>> {
        self.find(doc.parent().filter(|&parent| parent != doc.key())?)
    }

    pub fn children_of(&self, key: TweetKey) -> impl Iterator<Item = Doc<'_>> {
        self.listed(|segment| &segment.by_parent, key.0)
    }

    pub fn linking(&self, link: LinkKey) -> impl Iterator<Item = Doc<'_>> {
        self.listed(|segment| &segment.by_link, link.0)
    }

    /// On any platform and instance: the tweets that have or credit a handle, or have it as their account's id.
    pub fn naming(&self, name: &str) -> impl Iterator<Item = Doc<'_>> {
        self.listed(|segment| &segment.by_name, AuthorKey::loosely(name).0)
    }

    #[inline]
    fn listed(&self, postings: impl Fn(&Segment) -> &Postings, key: u64) -> impl Iterator<Item = Doc<'_>> {
        self.segments.iter().flat_map(move |segment| segment.listed(postings(segment).docs(key)))
    }

    /// The canonical spelling of a link that some tweet has.
    pub fn address(&self, link: LinkKey) -> Option<&str> {
        self.segments.iter().find_map(|segment| segment.address(link))
    }

    /// The tweets whose text may count within `window`: those in it, and those with no time.
    pub fn pool(&self, window: Period) -> Pool<'_> {
        let (mut pool, window) = (Pool::default(), micros(window));
        for segment in &self.segments {
            let dated = segment.dated(&window);
            if dated.start == segment.outline.undated {
                pool.add(segment, 0..dated.end);
            } else {
                pool.add(segment, 0..segment.outline.undated);
                pool.add(segment, dated);
            }
        }
        pool
    }

    /// The length of `pool`, without making it.
    pub fn pool_size(&self, window: Period) -> usize {
        let window = micros(window);
        let size = |segment: &Arc<Segment>| {
            segment.count(&(0..segment.outline.undated)) + segment.count(&segment.dated(&window))
        };
        self.segments.iter().map(size).sum()
    }

    /// The tweets that a request's `from` and `to` select. Undated ones are among them only if it has neither.
    pub fn during(&self, period: Period) -> Pool<'_> {
        if period == Period::ALWAYS { self.pool(period) } else { self.dated(period) }
    }

    /// The tweets with a time in `period`.
    pub fn dated(&self, period: Period) -> Pool<'_> {
        let (mut pool, period) = (Pool::default(), micros(period));
        self.segments.iter().for_each(|segment| pool.add(segment, segment.dated(&period)));
        pool
    }

    /// Adds tweets that are not here.
    pub fn add(&mut self, segment: Segment) {
        self.push(segment);
        if self.segments.iter().filter(|segment| segment.len() < SEALED_DOCS).count() > MAX_OPEN_SEGMENTS {
            self.merge_smallest();
        }
        self.segments.sort_by_key(|segment| Reverse(segment.outline.last_version));
    }

    /// Marks these tweets as deleted. A merge drops them later, or `Segment::compacted` does.
    pub fn remove(&mut self, keys: &[TweetKey]) {
        let mut sought = keys.to_vec();
        sought.sort_unstable();
        sought.dedup();
        for segment in &mut self.segments {
            let mut gone = Vec::new();
            sought.retain(|&key| segment.find(key).map(|doc| gone.push(doc.at)).is_none());
            if !gone.is_empty() {
                let rest = segment.without(&gone);
                let is_sparse = MOSTLY_DELETED * rest.deleted().len() > rest.outline.docs as usize;
                *segment = Arc::new(if is_sparse { rest.compacted() } else { rest });
            }
        }
        self.segments.retain(|segment| !segment.is_empty());
    }

    /// Merges segments of like size, so that a tweet is rewritten only a few times in its life.
    fn merge_smallest(&mut self) {
        self.segments.sort_by_key(|segment| Reverse(segment.len()));
        let (mut parts, mut total) = (Vec::new(), 0);
        while let Some(next) = self.segments.pop_if(|next| {
            parts.len() < 2
                || (next.len() <= 2 * total
                    && next.len() < SEALED_DOCS
                    && total + next.len() <= MAX_SEGMENT_DOCS)
        }) {
            total += next.len();
            parts.push(next);
        }
        self.push(Segment::of_docs(parts.iter().flat_map(|part| part.docs())));
    }

    pub(super) fn push(&mut self, segment: Segment) {
        if !segment.is_empty() {
            self.segments.push(Arc::new(segment));
        }
    }
}
