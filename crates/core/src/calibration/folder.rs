//! A folder of labelled sets. `docs/matching.md` gives the layout.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};

use super::story::{Article, Headline, Story, key};
use crate::corpus::{Corpus, TweetKey};
use crate::records::{Tweet, TweetId};
use crate::text::Language;

pub struct Folder {
    pub sets: Vec<Set>,
    /// A large collection of English tweets that are about none of the sets' articles. May be empty.
    pub(super) stream: Corpus,
    /// English articles that the stream is not about.
    pub(super) silent: Vec<Story>,
    /// English articles that it is about.
    pub(super) headlines: Vec<Story>,
}

pub struct Set {
    pub name: String,
    pub(super) language: Language,
    pub(super) stories: Vec<Story>,
    pub(super) tweets: Corpus,
    /// Unrelated tweets in the set's language.
    pub(super) noise: Corpus,
    /// A tenth of the tweets and the noise.
    pub(super) thinned: Corpus,
}

impl Folder {
    pub fn new(sets: Vec<Set>) -> Self {
        Self { sets, stream: Corpus::default(), silent: Vec::new(), headlines: Vec::new() }
    }

    /// `headlines` are about something in the stream, and `silent` articles about nothing in it.
    pub fn with_stream(
        mut self,
        stream: Vec<Tweet>,
        headlines: Vec<Headline>,
        silent: Vec<Article>,
    ) -> Result<Self> {
        for headline in headlines {
            self.headlines.extend(Some(Story::of_headline(headline, &stream)?).filter(Story::has_both_kinds));
        }
        for article in silent.into_iter().filter(|_| !stream.is_empty()) {
            self.silent.push(Story::new(article, Vec::new(), &[])?);
        }
        Ok(Self { stream: Corpus::of_tweets(&unrelated("stream", stream)?), ..self })
    }
}

impl Set {
    /// `judged` is by the article's id.
    pub fn new(
        name: String,
        language: Language,
        articles: Vec<Article>,
        tweets: Vec<Tweet>,
        mut judged: BTreeMap<String, Vec<(TweetKey, bool)>>,
        noise: Vec<Tweet>,
    ) -> Result<Self> {
        let noise = unrelated("noise", noise)?;
        // Times and authors could give the labels away.
        let plain = |tweet: Tweet| Tweet { urls: tweet.urls, ..Tweet::new(tweet.id, tweet.text) };
        let tweets: Vec<_> = tweets.into_iter().map(plain).collect();

        let mut stories = Vec::new();
        for article in articles {
            let judged = judged.remove(article.id.as_str()).unwrap_or_default();
            stories.extend(Some(Story::new(article, judged, &tweets)?).filter(Story::has_both_kinds));
        }
        ensure!(!stories.is_empty(), "no article of {name} has tweets judged both relevant and not");
        let tenth = tweets.iter().chain(&noise).filter(|tweet| key(tweet).0.is_multiple_of(10));
        Ok(Self {
            language,
            thinned: Corpus::of_tweets(&tenth.cloned().collect::<Vec<_>>()),
            tweets: Corpus::of_tweets(&tweets),
            noise: Corpus::of_tweets(&noise),
            name,
            stories,
        })
    }
}

/// Only the texts, under ids that no set has.
fn unrelated(source: &str, tweets: Vec<Tweet>) -> Result<Vec<Tweet>> {
    let plain = |tweet: Tweet| Ok(Tweet::new(TweetId::new(format!("{source} {}", tweet.id))?, tweet.text));
    tweets.into_iter().map(plain).collect()
}
