//! An article with the tweets that were judged for it.

use anyhow::{Context, Result};
use chrono::TimeDelta;
use regex::RegexBuilder;
use serde::Deserialize;

use crate::corpus::{Corpus, TweetKey};
use crate::links::{CanonicalUrl, LinkKey};
use crate::records::{ArticleId, Period, Time, Tweet};

#[derive(Deserialize)]
pub struct Article {
    pub id: ArticleId,
    url: String,
    title: String,
    #[serde(default)]
    body: String,
}

/// An article about something in the stream, whose tweets are known by a keyword.
#[derive(Deserialize)]
pub struct Headline {
    #[serde(flatten)]
    article: Article,
    published_at: Time,
    pattern: String,
}

pub struct Story {
    pub title: String,
    pub body: String,
    pub link: LinkKey,
    /// Ascending.
    pub judged: Vec<(TweetKey, bool)>,
    /// The judged tweets alone, as a search for the wider topic would collect them.
    pub topical: Corpus,
    /// The relevant tweets alone, as a search for the very story would.
    pub focused: Corpus,
}

impl Story {
    pub fn new(article: Article, mut judged: Vec<(TweetKey, bool)>, tweets: &[Tweet]) -> Result<Self> {
        let url = CanonicalUrl::parse(&article.url).with_context(|| format!("the url of {}", article.id))?;
        judged.sort_unstable();
        let judged_as = |kinds: &[bool]| {
            let is_wanted =
                |tweet: &&Tweet| kinds.iter().any(|&kind| judged.binary_search(&(key(tweet), kind)).is_ok());
            Corpus::of_tweets(&tweets.iter().filter(is_wanted).cloned().collect::<Vec<_>>())
        };
        let (topical, focused) = (judged_as(&[true, false]), judged_as(&[true]));
        Ok(Self { title: article.title, body: article.body, link: url.key(), judged, topical, focused })
    }

    /// Judges every tweet of the stream from a day before the headline to a week after.
    pub fn of_headline(headline: Headline, stream: &[Tweet]) -> Result<Self> {
        let Headline { article, published_at, pattern } = headline;
        let keyword = RegexBuilder::new(&pattern).case_insensitive(true).build();
        let keyword = keyword.with_context(|| format!("the pattern of {}", article.id))?;
        let window = Period::between(published_at - TimeDelta::days(1), published_at + TimeDelta::days(7));
        let week = stream.iter().filter(|tweet| tweet.created_at.is_some_and(|time| window.contains(time)));
        let judge = |tweet: &Tweet| {
            let words: Vec<_> =
                tweet.text.split_whitespace().filter(|word| !word.starts_with("http")).collect();
            (key(tweet), keyword.is_match(&words.join(" ")))
        };
        Self::new(article, week.map(judge).collect(), stream)
    }

    pub fn has_both_kinds(&self) -> bool {
        (1..self.topical.len()).contains(&self.focused.len())
    }
}

pub fn key(tweet: &Tweet) -> TweetKey {
    TweetKey::of(tweet.id.as_str())
}
