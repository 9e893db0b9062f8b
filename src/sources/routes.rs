//! `/sources`.

use std::sync::Arc;

use axum::extract::State;
use axum::http::StatusCode;
use axum::response::Response;
use utoipa_axum::routes;

use super::Sources;
use super::definition::{NewSource, SourceChange};
use super::sql::{self, Source};
use crate::http::{Json, List, Listing, Path, Routes, Table};
use crate::runtime::Result;

pub fn routes() -> Routes<Sources> {
    Routes::new().routes(routes!(add_source, list_sources)).routes(routes!(
        get_source,
        change_source,
        delete_source
    ))
}

/// Collect posts from Bluesky, Mastodon or X
#[utoipa::path(post, path = "/sources", tag = "sources", request_body = NewSource, responses(
    (status = 201, description = "It starts at once", body = Source),
    (status = 200, description = "There is one with this address and these hashtags, which stays as it is", body = Source),
))]
async fn add_source(
    State(sources): State<Arc<Sources>>,
    Json(new): Json<NewSource>,
) -> Result<(StatusCode, Json<Source>)> {
    let (source, is_new) = sources.add_source(new).await?;
    Ok((if is_new { StatusCode::CREATED } else { StatusCode::OK }, Json(source)))
}

impl Table for Source {
    const NAME: &str = "sources";
    const COLUMNS: &[&str] =
        &["id", "kind", "url", "hashtags", "state", "posts", "posts_per_minute", "lag_seconds", "last_error"];
}

/// List the sources, each with its state, rate, lag, last error and gaps
#[utoipa::path(get, path = "/sources", tag = "sources", params(Listing),
    responses((status = 200, description = "The oldest first", body = List<Source>)))]
async fn list_sources(State(sources): State<Arc<Sources>>, listing: Listing) -> Result<Response> {
    listing.respond_with(sql::sources(&sources.db, None).await?).await
}

/// Read a source's state
#[utoipa::path(get, path = "/sources/{id}", tag = "sources", params(("id" = String, Path)),
    responses((status = 200, description = "The source", body = Source)))]
async fn get_source(State(sources): State<Arc<Sources>>, Path(id): Path<String>) -> Result<Json<Source>> {
    sources.source(&id).await.map(Json)
}

/// Pause or resume a source, or change its address, token or budget
#[utoipa::path(patch, path = "/sources/{id}", tag = "sources", params(("id" = String, Path)), request_body = SourceChange,
    responses((status = 200, description = "The source", body = Source)))]
async fn change_source(
    State(sources): State<Arc<Sources>>,
    Path(id): Path<String>,
    Json(change): Json<SourceChange>,
) -> Result<Json<Source>> {
    sources.change_source(&id, change).await.map(Json)
}

/// Stop collecting, and keep the posts
#[utoipa::path(delete, path = "/sources/{id}", tag = "sources", params(("id" = String, Path)),
    responses((status = 204, description = "Deleted")))]
async fn delete_source(State(sources): State<Arc<Sources>>, Path(id): Path<String>) -> Result<StatusCode> {
    sources.delete_source(&id).await.map(|()| StatusCode::NO_CONTENT)
}
