//! `/embed`, and the posts that an editor hides from it or features in it.

use std::sync::Arc;

use axum::extract::State;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE, ETAG};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use newsecho_core::records::{ArticleId, TweetId};
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::routes;

use super::sql::{FeaturedPost, HiddenPost};
use super::{Embed, Embeds};
use crate::http::{List, Listing, Path, Query, Routes, Table, etag};
use crate::runtime::{Error, Result};

const DEFAULT_POSTS: usize = 5;

/// Also the longest that a hidden post stays on a page.
const CACHING: &str = "public, max-age=60";

pub fn routes() -> Routes<Embeds> {
    Routes::new()
        .routes(routes!(get_embed))
        .routes(routes!(hide_post, unhide_post))
        .routes(routes!(list_hidden_posts))
        .routes(routes!(feature_post, unfeature_post))
        .routes(routes!(list_featured_posts))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct EmbedParams {
    /// Any spelling of the article's address.
    #[param(example = "https://news.example/2024/ferry-aground")]
    url: String,
    /// How many posts: 5 by default.
    #[param(maximum = 20)]
    limit: Option<usize>,
}

/// Get what a news page may show in public
///
/// The article's counts and its best posts, without reposts, near-copies, and restricted or hidden posts.
#[utoipa::path(get, path = "/embed", tag = "embed", params(EmbedParams), responses(
    (status = 200, description = "Any cache may keep it for a minute", body = Embed, headers(("ETag" = String))),
    (status = 304, description = "Unchanged since the ETag in If-None-Match"),
))]
async fn get_embed(
    State(embeds): State<Arc<Embeds>>,
    Query(EmbedParams { url, limit }): Query<EmbedParams>,
    headers: HeaderMap,
) -> Result<Response> {
    let embed = embeds.embed(&url, limit.unwrap_or(DEFAULT_POSTS)).await?;
    let body = serde_json::to_vec(&embed).map_err(Error::internal)?;
    let tag = etag::of(&body);
    let caching = [(ETAG, tag.as_str()), (CACHE_CONTROL, CACHING)];
    Ok(if etag::is_known(&headers, &tag) {
        (StatusCode::NOT_MODIFIED, caching).into_response()
    } else {
        (caching, [(CONTENT_TYPE, "application/json")], body).into_response()
    })
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
struct PostPath {
    #[param(value_type = String, example = "ferry")]
    id: ArticleId,
    #[param(value_type = String, example = "1499114751783497729")]
    tweet: TweetId,
}

/// Hide a post from an article's embed
///
/// Its near-copies go with it. It still counts: a label of `relevant: false` takes it out of the counts too.
#[utoipa::path(put, path = "/articles/{id}/hidden/{tweet}", tag = "embed", params(PostPath),
    responses((status = 204, description = "Hidden")))]
async fn hide_post(State(embeds): State<Arc<Embeds>>, Path(path): Path<PostPath>) -> Result<StatusCode> {
    embeds.hide_post(&path.id, &path.tweet).await.map(|()| StatusCode::NO_CONTENT)
}

/// Let a hidden post be shown again
#[utoipa::path(delete, path = "/articles/{id}/hidden/{tweet}", tag = "embed", params(PostPath),
    responses((status = 204, description = "Not hidden")))]
async fn unhide_post(State(embeds): State<Arc<Embeds>>, Path(path): Path<PostPath>) -> Result<StatusCode> {
    embeds.unhide_post(&path.id, &path.tweet).await.map(|()| StatusCode::NO_CONTENT)
}

impl Table for HiddenPost {
    const NAME: &str = "hidden";
    const COLUMNS: &[&str] = &["tweet", "text"];
}

/// List the posts hidden from an article's embed
#[utoipa::path(get, path = "/articles/{id}/hidden", tag = "embed", params(("id" = String, Path, example = "ferry"), Listing),
    responses((status = 200, description = "In the order of their ids", body = List<HiddenPost>)))]
async fn list_hidden_posts(
    State(embeds): State<Arc<Embeds>>,
    Path(id): Path<ArticleId>,
    listing: Listing,
) -> Result<Response> {
    listing.respond(move |after, limit| embeds.clone().hidden_posts(id.clone(), after, limit)).await
}

/// Put a post first in an article's embed
///
/// It must count for the article and be fit to show. The last one featured leads.
#[utoipa::path(put, path = "/articles/{id}/featured/{tweet}", tag = "embed", params(PostPath),
    responses((status = 204, description = "Featured")))]
async fn feature_post(State(embeds): State<Arc<Embeds>>, Path(path): Path<PostPath>) -> Result<StatusCode> {
    embeds.feature_post(&path.id, &path.tweet).await.map(|()| StatusCode::NO_CONTENT)
}

/// Let a featured post take its own place again
#[utoipa::path(delete, path = "/articles/{id}/featured/{tweet}", tag = "embed", params(PostPath),
    responses((status = 204, description = "Not featured")))]
async fn unfeature_post(State(embeds): State<Arc<Embeds>>, Path(path): Path<PostPath>) -> Result<StatusCode> {
    embeds.unfeature_post(&path.id, &path.tweet).await.map(|()| StatusCode::NO_CONTENT)
}

impl Table for FeaturedPost {
    const NAME: &str = "featured";
    const COLUMNS: &[&str] = &["tweet", "text"];
}

/// List the posts featured in an article's embed
#[utoipa::path(get, path = "/articles/{id}/featured", tag = "embed", params(("id" = String, Path, example = "ferry"), Listing),
    responses((status = 200, description = "The last featured first", body = List<FeaturedPost>)))]
async fn list_featured_posts(
    State(embeds): State<Arc<Embeds>>,
    Path(id): Path<ArticleId>,
    listing: Listing,
) -> Result<Response> {
    listing.respond_with(embeds.featured_posts(&id).await?).await
}
