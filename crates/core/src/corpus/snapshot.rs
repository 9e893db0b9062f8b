//! All segments at one moment, and how the next moment's are made from them.

use std::iter::successors;
use std::sync::Arc;

use super::column::Scratch;
use super::{Doc, Pool, Segment, TweetKey, Version};
use crate::links::LinkKey;
use crate::records::{Period, Tweet};

/// A deletion rewrites its segment, so this bounds its cost.
pub(super) const MAX_SEGMENT_DOCS: usize = 1 << 17;

/// From this size a segment merges no further.
pub const SEALED_DOCS: usize = MAX_SEGMENT_DOCS / 2;

/// Some 60 MB. Past so many docs, sealed segments go to scratch files.
const HEAP_DOCS: usize = 200_000;

/// Every search looks each term up in each segment, so small ones merge past this many.
const MAX_OPEN_SEGMENTS: usize = 10;

/// Real chains have one step. The bound is for made-up records that retweet each other.
const MAX_RETWEET_CHAIN: usize = 8;

/// Cheap to clone.
#[derive(Clone, Default)]
pub struct Corpus {
    pub(super) segments: Vec<Arc<Segment>>,
    scratch: Option<Arc<Scratch>>,
    pub version: Version,
}

impl Corpus {
    /// An empty corpus whose large segments go to `scratch`.
    pub fn spilling_to(scratch: Arc<Scratch>) -> Self {
        Self { scratch: Some(scratch), ..Self::default() }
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
        self.segments
            .iter()
            .flat_map(move |segment| segment.by_original.docs(key.0).iter().map(|&at| segment.doc(at)))
    }

    /// The tweet that `doc` quotes or answers, if it is here.
    pub fn parent_of(&self, doc: Doc) -> Option<Doc<'_>> {
        self.find(doc.parent().filter(|&parent| parent != doc.key())?)
    }

    pub fn children_of(&self, key: TweetKey) -> impl Iterator<Item = Doc<'_>> {
        self.segments
            .iter()
            .flat_map(move |segment| segment.by_parent.docs(key.0).iter().map(|&at| segment.doc(at)))
    }

    pub fn linking(&self, link: LinkKey) -> impl Iterator<Item = Doc<'_>> {
        self.segments
            .iter()
            .flat_map(move |segment| segment.by_link.docs(link.0).iter().map(|&at| segment.doc(at)))
    }

    /// The canonical spelling of a link that some tweet has.
    pub fn address(&self, link: LinkKey) -> Option<&str> {
        self.segments.iter().find_map(|segment| segment.address(link))
    }

    /// The tweets whose text may count within `window`: those in it, and those with no time.
    pub fn pool(&self, window: Period) -> Pool<'_> {
        let mut pool = Pool::default();
        for segment in &self.segments {
            let dated = segment.dated(window);
            if dated.start == segment.undated {
                pool.add(segment, 0..dated.end);
            } else {
                pool.add(segment, 0..segment.undated);
                pool.add(segment, dated);
            }
        }
        pool
    }

    /// The length of `pool`, without making it.
    pub fn pool_size(&self, window: Period) -> usize {
        self.segments.iter().map(|segment| segment.undated as usize + segment.dated(window).len()).sum()
    }

    /// The tweets that a request's `from` and `to` select. Undated ones are among them only if it has neither.
    pub fn during(&self, period: Period) -> Pool<'_> {
        if period == Period::ALWAYS { self.pool(period) } else { self.dated(period) }
    }

    /// The tweets with a time in `period`.
    pub fn dated(&self, period: Period) -> Pool<'_> {
        let mut pool = Pool::default();
        self.segments.iter().for_each(|segment| pool.add(segment, segment.dated(period)));
        pool
    }

    /// Adds tweets that are not here.
    pub fn add(&mut self, segment: Segment) {
        self.push(segment);
        self.segments.sort_by_key(|segment| std::cmp::Reverse(segment.len()));
        if self.segments.iter().filter(|segment| segment.len() < SEALED_DOCS).count() > MAX_OPEN_SEGMENTS {
            self.merge_smallest();
        }
    }

    /// Rewrites the segments that hold these tweets, so that nothing of them is left.
    pub fn remove(&mut self, keys: &[TweetKey]) {
        let holds_one = |segment: &mut Arc<Segment>| keys.iter().any(|&key| segment.find(key).is_some());
        for segment in Vec::from_iter(self.segments.extract_if(.., holds_one)) {
            let mut gone: Vec<u32> =
                keys.iter().filter_map(|&key| segment.find(key)).map(|doc| doc.at).collect();
            gone.sort_unstable();
            self.push(Segment::of_docs(segment.docs().filter(|doc| gone.binary_search(&doc.at).is_err())));
        }
    }

    /// Merges segments of like size, so that a tweet is rewritten only a few times in its life.
    fn merge_smallest(&mut self) {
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

    pub(super) fn push(&mut self, mut segment: Segment) {
        let on_heap: usize =
            self.segments.iter().filter(|kept| kept.is_on_heap()).map(|kept| kept.len()).sum();
        let must_leave = segment.len() >= SEALED_DOCS && on_heap + segment.len() > HEAP_DOCS;
        if let Some(scratch) = self.scratch.as_deref().filter(|_| must_leave) {
            // If there is no room for it, it stays on the heap.
            let _ = segment.spill(scratch);
        }
        if !segment.is_empty() {
            self.segments.push(Arc::new(segment));
        }
    }

    pub(super) fn emptied(&self) -> Self {
        Self { segments: Vec::new(), ..self.clone() }
    }
}
