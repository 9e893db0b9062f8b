//! As much of an article as a list of them shows.

use serde::Serialize;
use utoipa::ToSchema;

use super::{ArticleId, Time};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, ToSchema)]
pub struct Headline {
    pub id: ArticleId,
    pub title: Option<String>,
    pub url: String,
    pub domain: String,
    #[schema(value_type = Option<String>, format = DateTime)]
    pub published_at: Option<Time>,
}
