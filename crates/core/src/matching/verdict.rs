//! Which tweets count for an article.
//!
//! The first rule that applies decides: a user's label; a link, at any time; for a retweet, its original's
//! verdict, if that is stored; the tweet's own text, within the article's window.

use std::iter::successors;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::corpus::{Corpus, Doc, TweetKey};
use crate::links::LinkKey;
use crate::records::{Period, Time};

/// Real chains have one step. The bound is for made-up records that retweet each other.
const MAX_RETWEET_CHAIN: usize = 8;

/// All that decides an article's counts, besides its matcher.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Criteria {
    pub window: Period,
    pub links: Vec<LinkKey>,
    pub labels: FxHashMap<TweetKey, bool>,
}

#[derive(Debug, Clone, Copy)]
pub struct Counted<'a> {
    pub doc: Doc<'a>,
    /// The tweet whose label, link or text decided: `doc`, or the one that it retweets.
    pub source: Doc<'a>,
    pub linked: bool,
}

/// A tweet, then the stored original that it retweets, and so on.
pub fn lineage<'a>(corpus: &'a Corpus, doc: Doc<'a>) -> impl Iterator<Item = Doc<'a>> {
    successors(Some(doc), |&doc| corpus.original_of(doc)).take(MAX_RETWEET_CHAIN)
}

impl Criteria {
    /// The tweets with a link of their own to the article, except those labelled as not relevant.
    pub fn linking<'a>(&self, corpus: &'a Corpus) -> Vec<Doc<'a>> {
        let mut docs: Vec<_> = self.links.iter().flat_map(|&link| corpus.linking(link)).collect();
        docs.retain(|doc| self.labels.get(&doc.key()) != Some(&false));
        docs.sort_unstable_by_key(|doc| doc.key());
        docs.dedup_by_key(|doc| doc.key());
        docs
    }

    /// The times of those that have one.
    pub fn linked_at(&self, corpus: &Corpus) -> Vec<Time> {
        self.linking(corpus).into_iter().filter_map(Doc::time).collect()
    }

    pub fn labelled<'a>(&self, corpus: &'a Corpus) -> Vec<(Doc<'a>, bool)> {
        let mut docs: Vec<_> =
            self.labels.iter().filter_map(|(&key, &label)| Some((corpus.find(key)?, label))).collect();
        docs.sort_unstable_by_key(|(doc, _)| doc.key());
        docs
    }

    /// `accepted` are the tweets of the window whose text the matcher accepts.
    pub fn count<'a>(&self, corpus: &'a Corpus, accepted: impl Iterator<Item = Doc<'a>>) -> Vec<Counted<'a>> {
        let linking = self.linking(corpus);
        let linking_keys: FxHashSet<_> = linking.iter().map(|doc| doc.key()).collect();
        let has_link = |doc: Doc| linking_keys.contains(&doc.key());
        let speaks_for_itself = |doc: Doc| has_link(doc) || self.labels.contains_key(&doc.key());
        let own = |doc, linked| Counted { doc, source: doc, linked };

        let mut counted: Vec<_> = linking.iter().map(|&doc| own(doc, true)).collect();
        let approved =
            self.labelled(corpus).into_iter().filter(|&(doc, relevant)| relevant && !has_link(doc));
        counted.extend(approved.map(|(doc, _)| own(doc, lineage(corpus, doc).any(has_link))));
        let by_text = accepted.filter(|&doc| !speaks_for_itself(doc) && corpus.original_of(doc).is_none());
        counted.extend(by_text.map(|doc| own(doc, false)));

        // A tweet retweets at most one other, so none is reached twice.
        let mut next = 0;
        while let Some(&original) = counted.get(next) {
            let heirs = corpus.retweets_of(original.doc.key());
            let heirs = heirs.filter(|&doc| !speaks_for_itself(doc) && doc.key() != original.doc.key());
            counted.extend(heirs.map(|doc| Counted { doc, ..original }));
            next += 1;
        }
        counted
    }
}
