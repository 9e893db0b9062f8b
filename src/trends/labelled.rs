//! A trend whose category a user has given.

use std::collections::BTreeMap;

use serde::Deserialize;
use utoipa::ToSchema;

use super::Evidence;
use crate::audience::{Follow, Influence};
use crate::corpus::{AuthorKey, Corpus};
use crate::records::{Period, Tweet};

/// It needs `tweets` or `authors`. One with the same `topic` and `day` is replaced.
#[derive(Debug, Clone, Deserialize, ToSchema)]
pub struct LabelledTrend {
    #[schema(example = "#WorldCup")]
    pub topic: String,
    /// Tells apart trends of one name. Any text will do.
    #[serde(default)]
    pub day: String,
    /// Its class: a built-in category, or one of your own.
    #[schema(example = "sports")]
    pub label: String,
    /// Plain records. They only teach categories, and count for no article.
    #[serde(default)]
    pub tweets: Vec<Tweet>,
    #[serde(default)]
    pub authors: Authors,
}

/// Handles, or each handle with how many tweets it wrote on the trend.
#[derive(Debug, Clone, Deserialize, ToSchema)]
#[serde(
    untagged,
    expecting = "expected a list of handles, or an object of handles and their numbers of tweets"
)]
#[schema(as = TrendAuthors)]
pub enum Authors {
    Listed(Vec<String>),
    Counted(BTreeMap<String, u32>),
}

impl Default for Authors {
    fn default() -> Self {
        Self::Listed(Vec::new())
    }
}

/// A labelled trend as it is kept: its authors are hashes, and each tweet is there once.
#[derive(Debug, Clone)]
pub struct Lesson {
    pub topic: String,
    pub day: String,
    pub label: String,
    pub tweets: Vec<Tweet>,
    pub authors: BTreeMap<AuthorKey, u32>,
}

/// What the models learn from.
#[derive(Debug, Clone)]
pub struct Example {
    pub(super) topic: String,
    pub(super) label: String,
    pub(super) evidence: Evidence,
}

impl From<LabelledTrend> for Lesson {
    fn from(trend: LabelledTrend) -> Self {
        let counted: Vec<_> = match trend.authors {
            Authors::Listed(handles) => handles.into_iter().map(|handle| (handle, 1)).collect(),
            Authors::Counted(counts) => counts.into_iter().collect(),
        };
        let mut authors = BTreeMap::<AuthorKey, u32>::new();
        for (handle, tweets) in counted {
            let total = authors.entry(AuthorKey::of(handle.trim())).or_default();
            *total = total.saturating_add(tweets);
        }
        let tweets: BTreeMap<_, _> =
            trend.tweets.into_iter().map(|tweet| (tweet.id.clone(), tweet)).collect();
        let [topic, day, label] = [trend.topic, trend.day, trend.label].map(|name| name.trim().to_owned());
        Self { topic, day, label, tweets: tweets.into_values().collect(), authors }
    }
}

impl Lesson {
    /// Those listed, and those of its tweets.
    pub fn all_authors(&self) -> Vec<AuthorKey> {
        self.authors.keys().copied().chain(self.tweets.iter().filter_map(AuthorKey::of_tweet)).collect()
    }

    pub fn example(self, follows: &[Follow]) -> Example {
        let corpus = Corpus::of_tweets(&self.tweets);
        let tweets: Vec<_> = corpus.during(Period::ALWAYS).docs().collect();
        let mut authors = Influence::of(&tweets, &corpus);
        self.authors.into_iter().for_each(|(author, tweets)| authors.add_author(author, tweets));
        authors.add_follows(follows);
        Example { topic: self.topic, label: self.label, evidence: Evidence::of(&tweets, &authors) }
    }
}
