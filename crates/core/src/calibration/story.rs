//! An article with the tweets that were judged for it.

use anyhow::{Context, Result};

use regex::RegexBuilder;
use serde::Deserialize;

use crate::corpus::{Corpus, TweetKey};
use crate::links::{CanonicalUrl, LinkKey};
use crate::matching::Window;
use crate::records::{ArticleId, Period, Time, Tweet};
use crate::text::Language;

#[derive(Clone, Deserialize)]
pub struct Article {
    pub id: ArticleId,
    pub(super) url: String,
    pub(super) title: String,
    #[serde(default)]
    pub(super) body: String,
    pub(super) language: Option<String>,
    pub(super) published_at: Option<Time>,
    /// Articles with the same one are left out of a fit together.
    #[serde(alias = "event")]
    pub(super) story: Option<String>,
    /// Figures are also given for each kind of article.
    pub(super) kind: Option<String>,
}

impl Article {
    pub(super) fn language(&self) -> Language {
        Language::of(self.language.as_deref(), &self.title)
    }

    pub(super) fn story(&self) -> &str {
        self.story.as_deref().unwrap_or(&self.title)
    }

    pub(super) fn window(&self) -> Period {
        self.published_at.map_or(Period::ALWAYS, Window::around)
    }
}

/// An article about something in the stream, whose tweets are known by a keyword.
#[derive(Deserialize)]
pub struct Headline {
    #[serde(flatten)]
    article: Article,
    pattern: String,
}

pub struct Story {
    pub article: Article,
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
        Ok(Self { article, link: url.key(), judged, topical, focused })
    }

    /// Judges every tweet of the stream from a day before the headline to a week after.
    pub fn of_headline(headline: Headline, stream: &[Tweet]) -> Result<Self> {
        let Headline { article, pattern } = headline;
        let keyword = RegexBuilder::new(&pattern).case_insensitive(true).build();
        let keyword = keyword.with_context(|| format!("the pattern of {}", article.id))?;
        let window = article.window();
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
