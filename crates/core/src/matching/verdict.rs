//! Which tweets count for an article.
//!
//! The first rule that applies decides: a user's label; a link, at any time; for a retweet, its original's
//! verdict, if that is stored; the tweet's own text, within the article's window.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::corpus::{Corpus, Doc, TweetKey};
use crate::links::LinkKey;
use crate::records::{EditorWords, Period, Time};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// It links the article, or retweets a tweet that does.
    Linked,
    /// It tells or discusses what the article reports, without linking it.
    Related,
    /// It is on the same event, but not on this article's own news.
    Story,
}

/// All that decides an article's counts, besides its matcher.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Criteria {
    pub window: Period,
    pub links: Vec<LinkKey>,
    pub labels: FxHashMap<TweetKey, bool>,
    pub words: EditorWords,
}

#[derive(Debug, Clone, Copy)]
pub struct Counted<'a> {
    pub doc: Doc<'a>,
    /// The tweet whose label, link or text decided: `doc`, or the one that it retweets.
    pub source: Doc<'a>,
    pub kind: Kind,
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

    /// Whether a tweet's label, or else its link, has it count. `None` where its text decides.
    pub fn settles(&self, doc: Doc) -> Option<bool> {
        self.labels.get(&doc.key()).copied().or_else(|| self.is_linked_by(doc).then_some(true))
    }

    pub fn is_linked_by(&self, doc: Doc) -> bool {
        doc.links().iter().any(|link| self.links.contains(link))
    }

    pub fn is_in_window(&self, doc: Doc) -> bool {
        doc.time().is_none_or(|time| self.window.contains(time))
    }

    pub fn labelled<'a>(&self, corpus: &'a Corpus) -> Vec<(Doc<'a>, bool)> {
        let mut docs: Vec<_> =
            self.labels.iter().filter_map(|(&key, &label)| Some((corpus.find(key)?, label))).collect();
        docs.sort_unstable_by_key(|(doc, _)| doc.key());
        docs
    }

    /// `accepted` are the tweets of the window whose text the matcher accepts, each as `Related` or `Story`.
    pub fn count<'a>(
        &self,
        corpus: &'a Corpus,
        accepted: impl Iterator<Item = (Doc<'a>, Kind)>,
    ) -> Vec<Counted<'a>> {
        let linking = self.linking(corpus);
        let linking_keys: FxHashSet<_> = linking.iter().map(|doc| doc.key()).collect();
        let has_link = |doc: Doc| linking_keys.contains(&doc.key());
        let speaks_for_itself = |doc: Doc| has_link(doc) || self.labels.contains_key(&doc.key());
        let own = |doc, kind| Counted { doc, source: doc, kind };

        let mut counted: Vec<_> = linking.iter().map(|&doc| own(doc, Kind::Linked)).collect();
        let approved =
            self.labelled(corpus).into_iter().filter(|&(doc, relevant)| relevant && !has_link(doc));
        let kind_of = |doc| if corpus.lineage(doc).any(has_link) { Kind::Linked } else { Kind::Related };
        counted.extend(approved.map(|(doc, _)| own(doc, kind_of(doc))));
        let by_text =
            accepted.filter(|&(doc, _)| !speaks_for_itself(doc) && corpus.original_of(doc).is_none());
        counted.extend(by_text.map(|(doc, kind)| own(doc, kind)));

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
