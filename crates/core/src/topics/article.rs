//! An article, as far as topics need it.

use crate::corpus::TweetKey;
use crate::records::{Headline, Time};
use crate::stories::{StoryId, Vocabulary};
use crate::text::Language;

#[derive(Debug, Clone)]
pub struct Article {
    pub headline: Headline,
    /// The first `LEAD_CHARACTERS` of the body.
    pub lead: String,
    /// As given, not as detected.
    pub language: Option<String>,
    /// `None` until it is grouped.
    pub story: Option<StoryId>,
    pub vocabulary: Vocabulary,
    /// Those that it found on its story, of any kind.
    pub tweets: Vec<TweetKey>,
    /// Those of them that have expired, which the index no longer has.
    pub expired: Vec<Expired>,
}

#[derive(Debug, Clone, Copy)]
pub struct Expired {
    pub key: TweetKey,
    pub time: Time,
    /// Its author has a later tweet that counts for the article.
    pub repeats_author: bool,
    /// It addressed another of the article's authors.
    pub interacts: bool,
}

impl Article {
    pub(super) fn title(&self) -> &str {
        self.headline.title.as_deref().unwrap_or_default()
    }

    /// Its title and lead, and their language.
    pub(super) fn text(&self) -> (String, Language) {
        let text = format!("{}\n{}", self.title(), self.lead);
        let language = Language::of(self.language.as_deref(), &text);
        (text, language)
    }
}
