//! An article as a user sends it, and as it is kept.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::period::time_or_date;
use super::{ArticleId, EditorWords, MatcherId, Period, Time};
use crate::text::Language;

/// A new article needs its `url`. In an update, a field that is left out keeps its value.
#[derive(Debug, Clone, Default, PartialEq, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ArticleRecord {
    pub id: Option<ArticleId>,
    #[schema(example = "https://news.example/2024/ferry-aground")]
    pub url: Option<String>,
    #[schema(example = "Harbour ferry runs aground off Kestrel Point")]
    pub title: Option<String>,
    pub body: Option<String>,
    /// The text is only a headline or a feed's summary.
    #[serde(skip)]
    pub is_teaser: bool,
    #[schema(example = "Transport")]
    pub section: Option<String>,
    /// Who wrote it.
    pub byline: Option<String>,
    /// The page, from which the fields that are left out are read.
    pub html: Option<String>,
    /// Other addresses of the same article.
    #[serde(default)]
    pub aliases: Vec<String>,
    /// Detected when left out.
    pub language: Option<String>,
    #[schema(value_type = Option<String>, format = DateTime)]
    #[serde(default, deserialize_with = "time_or_date")]
    pub published_at: Option<Time>,
    #[schema(value_type = Option<String>, format = DateTime)]
    #[serde(default, deserialize_with = "time_or_date")]
    pub updated_at: Option<Time>,
    /// When a tweet's text can count. An end that is left out is the default one: a day before
    /// `published_at`, and seven days after the later of `published_at` and `updated_at`. With neither
    /// this nor `published_at`, the date in the address or else the first linking tweets stand in.
    pub window: Option<Period>,
    /// Words or phrases. A post that does not link the article counts only if it has one of them. `[]` clears them.
    #[schema(max_items = 100)]
    pub require: Option<Vec<String>>,
    /// Words or phrases. A post that does not link the article does not count if it has one of them.
    #[schema(max_items = 100)]
    pub exclude: Option<Vec<String>>,
}

/// The database's name for an article. Unlike an id, it is never used again after a deletion.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ArticleKey(pub i64);

/// Its JSON is stored, so that an upload can be taken back.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Article {
    pub key: ArticleKey,
    pub id: ArticleId,
    pub url: String,
    pub aliases: Vec<String>,
    pub domain: String,
    pub title: Option<String>,
    pub body: Option<String>,
    /// Its page is still to be read, although it has a headline or a summary.
    #[serde(default)]
    pub is_teaser: bool,
    pub section: Option<String>,
    pub byline: Option<String>,
    /// As given, not as detected.
    pub language: Option<String>,
    pub published_at: Option<Time>,
    pub updated_at: Option<Time>,
    /// The ends that the user set.
    pub chosen_window: Period,
    #[serde(default)]
    pub words: EditorWords,
    pub text_state: TextState,
    pub text_problem: Option<String>,
    pub active_matcher: MatcherId,
}

impl Article {
    pub fn blank(key: ArticleKey, id: ArticleId) -> Self {
        Self {
            key,
            id,
            url: String::new(),
            aliases: Vec::new(),
            domain: String::new(),
            title: None,
            body: None,
            is_teaser: false,
            section: None,
            byline: None,
            language: None,
            published_at: None,
            updated_at: None,
            chosen_window: Period::ALWAYS,
            words: EditorWords::default(),
            text_state: TextState::Missing,
            text_problem: None,
            active_matcher: MatcherId::BuiltIn,
        }
    }

    /// As given, or else as its title and the start of its body show.
    pub fn language(&self) -> Language {
        const SAMPLE_BYTES: usize = 500;
        let lead = &self.body()[..self.body().floor_char_boundary(SAMPLE_BYTES)];
        Language::of(self.language.as_deref(), &format!("{} {lead}", self.title()))
    }

    pub fn title(&self) -> &str {
        self.title.as_deref().unwrap_or_default()
    }

    pub fn body(&self) -> &str {
        self.body.as_deref().unwrap_or_default()
    }

    pub fn has_text(&self) -> bool {
        !(self.title().is_empty() && self.body().is_empty())
    }

    /// Can tweets count for their text? The built-in matcher needs a text to compare them with.
    pub fn is_matched(&self) -> bool {
        self.has_text() || self.active_matcher != MatcherId::BuiltIn
    }
}

#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    ToSchema,
    strum::IntoStaticStr,
    strum::EnumString,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum TextState {
    /// The article has a title or a body.
    Present,
    /// Its page is waiting to be fetched.
    Pending,
    /// It has none, for the reason in `text_problem`.
    Missing,
}
