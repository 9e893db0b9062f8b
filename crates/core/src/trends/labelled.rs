//! A trend whose category a user has given.

use std::collections::BTreeMap;

use super::Evidence;
use crate::audience::{Follows, Influence};
use crate::corpus::{AuthorKey, Corpus};
use crate::formats::LabelledTrendRecord;
use crate::records::{Period, Tweet};

/// Its JSON is stored, so that an upload can be taken back.
#[derive(Debug, Clone, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct LabelledTrend {
    pub topic: String,
    pub day: String,
    pub label: String,
    /// Each once, in the order of their ids.
    pub tweets: Vec<Tweet>,
    /// With their numbers of tweets.
    pub authors: BTreeMap<AuthorKey, u32>,
}

/// What the models learn from a labelled trend.
#[derive(Debug, Clone)]
pub struct Example {
    pub(super) topic: String,
    pub(super) label: String,
    pub(super) evidence: Evidence,
}

impl From<LabelledTrendRecord> for LabelledTrend {
    fn from(
        LabelledTrendRecord { topic, day, label, mut tweets, authors: handles }: LabelledTrendRecord,
    ) -> Self {
        let mut authors = BTreeMap::<AuthorKey, u32>::new();
        for (handle, tweets) in handles {
            let total = authors.entry(AuthorKey::of(handle.trim())).or_default();
            *total = total.saturating_add(tweets);
        }
        tweets.sort_by(|a, b| a.id.cmp(&b.id));
        tweets.dedup_by(|a, b| a.id == b.id);
        Self { topic, day, label, tweets, authors }
    }
}

impl LabelledTrend {
    /// Those listed, and those of its tweets.
    pub fn all_authors(&self) -> impl Iterator<Item = AuthorKey> {
        self.authors
            .keys()
            .copied()
            .chain(self.tweets.iter().map(Tweet::byline).filter_map(AuthorKey::of_byline))
    }

    pub fn example(self, follows: &Follows) -> Example {
        let corpus = Corpus::of_tweets(&self.tweets);
        let tweets: Vec<_> = corpus.during(Period::ALWAYS).docs().collect();
        let mut authors = Influence::of(&tweets, &corpus);
        self.authors.into_iter().for_each(|(author, tweets)| authors.add_author(author, tweets));
        Example {
            topic: self.topic,
            label: self.label,
            evidence: Evidence::of(&tweets, &Evidence::leaders(authors, follows)),
        }
    }
}
