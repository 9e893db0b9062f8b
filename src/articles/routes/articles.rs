//! `/articles` and `/outlets`.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::response::Response;
use newsecho_core::formats::UploadParams;
use newsecho_core::records::{ArticleId, ArticleRecord};
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::routes;

use crate::articles::Articles;
use crate::articles::details::{ArticleDetail, ArticleSummary};
use crate::articles::params::ArticleParams;
use crate::articles::sql::{self, OutletCount};
use crate::http::{Json, List, Listing, OutletParam, Path, Query, Routes, Table, ZoneParam};
use crate::ingest::{Batch, File, Form, UploadReport, receive};
use crate::runtime::Result;

pub fn routes() -> Routes<Articles> {
    Routes::new()
        .routes(routes!(save_article, list_articles))
        .routes(routes!(upload_articles))
        .routes(routes!(list_outlets))
        .routes(routes!(get_article, delete_article))
        .routes(routes!(fetch_article))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct FetchParam {
    /// `false` forbids fetching the page of an article that has no text.
    fetch: Option<bool>,
}

/// Register or update an article
///
/// A known id or address updates that article. It keeps its id and the fields left out, and an old address
/// becomes an alias. 409 when the id and the address name two different articles.
#[utoipa::path(post, path = "/articles", tag = "articles", params(FetchParam), request_body = ArticleRecord, responses(
    (status = 201, description = "Registered", body = ArticleDetail),
    (status = 200, description = "Updated", body = ArticleDetail),
))]
async fn save_article(
    State(articles): State<Arc<Articles>>,
    Query(FetchParam { fetch }): Query<FetchParam>,
    Json(record): Json<ArticleRecord>,
) -> Result<(StatusCode, Json<ArticleDetail>)> {
    let (article, is_new) = articles.save_article(record, fetch.unwrap_or(true)).await?;
    Ok((if is_new { StatusCode::CREATED } else { StatusCode::OK }, Json(article)))
}

/// Register or update many articles
///
/// JSON, JSON Lines, CSV, or an RSS, Atom or JSON feed. The bytes decide the format, not the content type.
#[utoipa::path(post, path = "/articles/batch", tag = "articles", params(UploadParams),
    request_body(content((Batch<ArticleRecord> = "application/json"), (File = "application/octet-stream"), (Form = "multipart/form-data"))),
    responses((status = 200, description = "What became of the records", body = UploadReport)))]
async fn upload_articles(
    State(articles): State<Arc<Articles>>,
    Query(params): Query<UploadParams>,
    request: Request,
) -> Result<Json<UploadReport>> {
    receive(&articles.db, request, &params, |file| {
        articles.upload_articles(file, params.fetch.unwrap_or(true))
    })
    .await
    .map(Json)
}

impl Table for ArticleSummary {
    const NAME: &str = "articles";
    const COLUMNS: &[&str] = &[
        "id",
        "url",
        "domain",
        "title",
        "language",
        "published_at",
        "updated_at",
        "aliases",
        "text_state",
        "text_problem",
        "category",
        "tone",
        "story_id",
        "section",
        "byline",
    ];
}

/// List articles, the last registered first
#[utoipa::path(get, path = "/articles", tag = "articles", params(ArticleParams, OutletParam, ZoneParam, Listing),
    responses((status = 200, description = "Articles, without their bodies", body = List<ArticleSummary>)))]
async fn list_articles(
    State(articles): State<Arc<Articles>>,
    Query(selection): Query<ArticleParams>,
    Query(outlet): Query<OutletParam>,
    Query(zone): Query<ZoneParam>,
    listing: Listing,
) -> Result<Response> {
    let filter = selection.filter(&outlet, &zone)?;
    listing.respond(move |after, limit| articles.clone().articles(filter.clone(), after, limit)).await
}

/// Read an article
#[utoipa::path(get, path = "/articles/{id}", tag = "articles", params(("id" = String, Path, example = "ferry")),
    responses((status = 200, description = "The article", body = ArticleDetail)))]
async fn get_article(
    State(articles): State<Arc<Articles>>,
    Path(id): Path<ArticleId>,
) -> Result<Json<ArticleDetail>> {
    articles.article_detail(&id).await.map(Json)
}

/// Fetch an article's page, again or for the first time
///
/// For an article with no text, a headline alone, or a feed's summary. Its headline is kept. 409 if it has its text.
#[utoipa::path(post, path = "/articles/{id}/fetch", tag = "articles", params(("id" = String, Path)),
    responses((status = 202, description = "The page is queued", body = ArticleDetail)))]
async fn fetch_article(
    State(articles): State<Arc<Articles>>,
    Path(id): Path<ArticleId>,
) -> Result<(StatusCode, Json<ArticleDetail>)> {
    Ok((StatusCode::ACCEPTED, Json(articles.request_page(&id).await?)))
}

/// Delete an article, with its matchers, labels and counts
#[utoipa::path(delete, path = "/articles/{id}", tag = "articles", params(("id" = String, Path)),
    responses((status = 204, description = "Deleted")))]
async fn delete_article(
    State(articles): State<Arc<Articles>>,
    Path(id): Path<ArticleId>,
) -> Result<StatusCode> {
    articles.delete_article(&id).await.map(|()| StatusCode::NO_CONTENT)
}

impl Table for OutletCount {
    const NAME: &str = "outlets";
    const COLUMNS: &[&str] = &["domain", "articles"];
}

/// List the outlets of the registered articles
#[utoipa::path(get, path = "/outlets", tag = "articles", params(Listing),
    responses((status = 200, description = "The most articles first", body = List<OutletCount>)))]
async fn list_outlets(State(articles): State<Arc<Articles>>, listing: Listing) -> Result<Response> {
    listing.respond_with(sql::outlets(&articles.db).await?).await
}
