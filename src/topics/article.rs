//! An article, as far as topics need it.

use crate::corpus::Doc;
use crate::records::{ArticleId, Time};
use crate::text::Language;

/// News says what happened first. What follows is background, which unrelated stories share.
pub const LEAD_CHARACTERS: usize = 2000;

#[derive(Debug, Clone)]
pub struct Article<'a> {
    pub id: ArticleId,
    pub title: String,
    /// The first `LEAD_CHARACTERS` of the body.
    pub lead: String,
    pub language: Language,
    pub outlet: String,
    pub published_at: Option<Time>,
    /// Those counted for it, linked or related.
    pub tweets: Vec<Doc<'a>>,
}

impl Article<'_> {
    pub(super) fn text(&self) -> String {
        format!("{}\n{}", self.title, self.lead)
    }
}
