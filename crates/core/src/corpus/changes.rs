//! What has to be judged again after some uploads and deletions.

use std::iter::once;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::snapshot::MAX_SEGMENT_DOCS;
use super::{Corpus, Doc, Segment, TweetKey, Version};

pub struct Changes {
    /// The tweets to judge, each with its original and its parent, so that they can be judged alone.
    pub scope: Corpus,
    /// The ids of the older retweets, quotes and replies among them, whose verdict may change with another's.
    pub revisited: Vec<String>,
    /// The older originals and parents among them, whose verdict stands.
    pub context: FxHashSet<TweetKey>,
}

impl Changes {
    /// All of the scope but its context.
    pub fn to_judge(&self) -> impl Iterator<Item = Doc<'_>> {
        let docs = self.scope.segments.iter().flat_map(|segment| segment.docs());
        docs.filter(|doc| !self.context.contains(&doc.key()))
    }
}

impl Corpus {
    /// The segments that hold a tweet written after `version`.
    pub fn segments_since(&self, version: Version) -> Vec<Arc<Segment>> {
        self.segments.iter().filter(|segment| segment.outline.last_version > version).cloned().collect()
    }

    /// How many of the tweets were written after a version.
    pub fn written_since(&self, since: Version) -> usize {
        let touched = self.segments.iter().filter(|segment| segment.outline.last_version > since);
        let count = |segment: &Segment| segment.docs().filter(|doc| doc.version() > since).count();
        touched
            .map(|segment| if segment.outline.first_version > since { segment.len() } else { count(segment) })
            .sum()
    }

    /// The tweets written after `since`, and the older ones that draw on those or on the `removed` ones.
    pub fn changes(&self, since: Version, removed: &[TweetKey]) -> Changes {
        let is_new = |doc: &Doc| doc.version() > since;
        let touched = self.segments.iter().filter(|segment| segment.outline.last_version > since);
        let (wholly_new, mixed): (Vec<_>, Vec<_>) =
            touched.partition(|segment| segment.outline.first_version > since);
        let mut loose: Vec<Doc> = mixed.iter().flat_map(|segment| segment.docs()).filter(is_new).collect();
        let new = || wholly_new.iter().flat_map(|segment| segment.docs()).chain(loose.iter().copied());

        let older = self.segments.iter().filter(|segment| segment.outline.first_version <= since);
        let older = Self::of_segments(older.cloned(), since);
        let mut revisited = FxHashMap::default();
        let mut originals: Vec<TweetKey> = new().map(Doc::key).chain(removed.iter().copied()).collect();
        let children = originals.iter().flat_map(|&parent| older.children_of(parent));
        revisited.extend(children.filter(|doc| !is_new(doc)).map(|doc| (doc.key(), doc)));
        originals.extend(revisited.keys());
        while let Some(original) = originals.pop() {
            for retweet in older.retweets_of(original).filter(|doc| !is_new(doc)) {
                if revisited.insert(retweet.key(), retweet).is_none() {
                    originals.push(retweet.key());
                }
            }
        }
        let mut context = FxHashMap::default();
        let stands = |doc: &Doc| !is_new(doc) && !revisited.contains_key(&doc.key());
        for doc in new().chain(revisited.values().copied()) {
            let originals = older.lineage(doc).skip(1).take_while(stands);
            let parents = once(doc).chain(originals.clone()).filter_map(|doc| older.parent_of(doc));
            context.extend(originals.chain(parents.filter(stands)).map(|doc| (doc.key(), doc)));
        }

        let mut scope = Self::of_segments([], self.version);
        scope.segments.extend(wholly_new.into_iter().cloned());
        loose.extend(revisited.values().chain(context.values()));
        loose.chunks(MAX_SEGMENT_DOCS).for_each(|docs| scope.push(Segment::of_docs(docs.iter().copied())));
        Changes {
            scope,
            revisited: revisited.values().map(|doc| doc.id().to_owned()).collect(),
            context: context.into_keys().collect(),
        }
    }
}
