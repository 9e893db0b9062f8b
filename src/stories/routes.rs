//! Moving an article to another story.

use std::sync::Arc;

use axum::extract::State;
use axum::http::StatusCode;
use newsecho_core::records::ArticleId;
use newsecho_core::stories::StoryId;
use serde::Deserialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::Stories;
use crate::articles::details::ArticleDetail;
use crate::http::{Json, Path, Routes};
use crate::runtime::Result;

pub fn routes() -> Routes<Stories> {
    Routes::new().routes(routes!(move_article, release_article))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct StoryChoice {
    /// Null gives the article a story of its own.
    #[serde(deserialize_with = "Option::deserialize")]
    #[schema(required)]
    story_id: Option<StoryId>,
}

/// Move an article to another story
///
/// It stays there as other articles arrive, and through `/rebuild`.
#[utoipa::path(put, path = "/articles/{id}/story", tag = "stories", params(("id" = String, Path, example = "ferry")),
    request_body = StoryChoice, responses((status = 200, description = "The article", body = ArticleDetail)))]
async fn move_article(
    State(stories): State<Arc<Stories>>,
    Path(id): Path<ArticleId>,
    Json(choice): Json<StoryChoice>,
) -> Result<Json<ArticleDetail>> {
    stories.move_article(&id, choice.story_id).await.map(Json)
}

/// Let the server choose an article's story again
#[utoipa::path(delete, path = "/articles/{id}/story", tag = "stories", params(("id" = String, Path, example = "ferry")),
    responses((status = 204, description = "It will be grouped again")))]
async fn release_article(
    State(stories): State<Arc<Stories>>,
    Path(id): Path<ArticleId>,
) -> Result<StatusCode> {
    stories.release_article(&id).await.map(|()| StatusCode::NO_CONTENT)
}
