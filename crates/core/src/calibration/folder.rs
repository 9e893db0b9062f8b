//! A folder of labelled sets. `docs/matching.md` gives the layout.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use rustc_hash::FxHashMap;

use super::catalog::Catalog;
use super::graded::GradedSet;
use super::story::{Article, Headline, Story, key};
use crate::corpus::{Corpus, Doc, TweetKey};
use crate::records::{Tweet, TweetId};
use crate::text::Language;

#[derive(Default)]
pub struct Folder {
    pub sets: Vec<Set>,
    /// A large collection of English tweets that are about none of the sets' articles. May be empty.
    pub(super) stream: Corpus,
    /// English articles that the stream is not about.
    pub(super) silent: Vec<Story>,
    /// English articles that it is about.
    pub(super) headlines: Vec<Story>,
    /// The stream with its times.
    pub(super) dated_stream: Corpus,
    pub(super) graded: Vec<GradedSet>,
    texts: FxHashMap<TweetKey, String>,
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
    pub(super) catalog: Catalog,
    texts: Vec<Tweet>,
}

impl Folder {
    pub fn new(mut sets: Vec<Set>) -> Self {
        let tweets = sets.iter_mut().flat_map(|set| std::mem::take(&mut set.texts));
        Self { texts: tweets.map(|tweet| (key(&tweet), tweet.text)).collect(), sets, ..Self::default() }
    }

    pub fn add_graded(&mut self, sets: impl IntoIterator<Item = GradedSet>, tweets: &[Tweet]) {
        self.keep_texts(tweets);
        self.graded.extend(sets);
    }

    fn keep_texts(&mut self, tweets: &[Tweet]) {
        self.texts.extend(tweets.iter().map(|tweet| (key(tweet), tweet.text.clone())));
    }

    pub fn texts(&self, docs: &[Doc]) -> Vec<Option<String>> {
        docs.iter().map(|doc| self.texts.get(&doc.key()).cloned()).collect()
    }

    /// `headlines` are about something in the stream, and `silent` articles about nothing in it.
    pub fn with_stream(
        mut self,
        stream: &[Tweet],
        headlines: Vec<Headline>,
        silent: Vec<Article>,
    ) -> Result<Self> {
        for headline in headlines {
            self.headlines.extend(Some(Story::of_headline(headline, stream)?).filter(Story::has_both_kinds));
        }
        for article in silent.into_iter().filter(|_| !stream.is_empty()) {
            self.silent.push(Story::new(article, Vec::new(), &[])?);
        }
        let undated = unrelated("stream", stream.to_vec())?;
        self.keep_texts(stream);
        self.keep_texts(&undated);
        Ok(Self { stream: Corpus::of_tweets(&undated), dated_stream: Corpus::of_tweets(stream), ..self })
    }
}

impl Set {
    /// `judged` is by the article's id.
    pub fn new(
        name: String,
        language: Language,
        mut articles: Vec<Article>,
        tweets: Vec<Tweet>,
        mut judged: BTreeMap<String, Vec<(TweetKey, bool)>>,
        noise: Vec<Tweet>,
    ) -> Result<Self> {
        let noise = unrelated(&format!("noise {}", language.code()), noise)?;
        // Times and authors could give the labels away.
        let plain = |tweet: Tweet| Tweet { urls: tweet.urls, ..Tweet::new(tweet.id, tweet.text) };
        let tweets: Vec<_> = tweets.into_iter().map(plain).collect();

        articles.iter_mut().for_each(|article| article.published_at = None);
        let (catalog, mut stories) = (Catalog::of(&mut articles), Vec::new());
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
            catalog,
            texts: [tweets, noise].concat(),
        })
    }
}

/// Only the texts, under ids that no set has.
fn unrelated(source: &str, tweets: Vec<Tweet>) -> Result<Vec<Tweet>> {
    let plain = |tweet: Tweet| Ok(Tweet::new(TweetId::new(format!("{source} {}", tweet.id))?, tweet.text));
    tweets.into_iter().map(plain).collect()
}
