//! An article as a user sends it.

use serde::Deserialize;
use utoipa::ToSchema;

use super::{ArticleId, Time};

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
    /// The page, from which the fields that are left out are read.
    pub html: Option<String>,
    /// Other addresses of the same article.
    #[serde(default)]
    pub aliases: Vec<String>,
    /// Detected when left out.
    pub language: Option<String>,
    #[schema(value_type = Option<String>, format = DateTime)]
    pub published_at: Option<Time>,
    #[schema(value_type = Option<String>, format = DateTime)]
    pub updated_at: Option<Time>,
}
