//! `/articles`.

use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::response::Response;
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::routes;

use super::Routes;
use crate::formats::UploadParams;
use crate::http::csv::Table;
use crate::http::extract::{Json, Path, Query};
use crate::http::filters::{ArticleParams, OutletParam, ZoneParam};
use crate::http::list::{List, Listing};
use crate::http::upload::{self, Batch, File, Form};
use crate::records::{ArticleId, ArticleRecord};
use crate::service::{ArticleDetail, ArticleSummary, Result, Service, UploadReport};

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(save_article, list_articles))
        .routes(routes!(upload_articles))
        .routes(routes!(get_article, delete_article))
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
    State(service): State<Service>,
    Query(FetchParam { fetch }): Query<FetchParam>,
    Json(record): Json<ArticleRecord>,
) -> Result<(StatusCode, Json<ArticleDetail>)> {
    let (article, is_new) = service.save_article(record, fetch.unwrap_or(true)).await?;
    Ok((if is_new { StatusCode::CREATED } else { StatusCode::OK }, Json(article)))
}

/// Register or update many articles
///
/// JSON, JSON Lines, CSV, or an RSS, Atom or JSON feed. The bytes decide the format, not the content type.
#[utoipa::path(post, path = "/articles/batch", tag = "articles", params(UploadParams),
    request_body(content((Batch<ArticleRecord> = "application/json"), (File = "application/octet-stream"), (Form = "multipart/form-data"))),
    responses((status = 200, description = "What became of the records", body = UploadReport)))]
async fn upload_articles(
    State(service): State<Service>,
    Query(params): Query<UploadParams>,
    request: Request,
) -> Result<Json<UploadReport>> {
    upload::receive(&service, request, &params, |file| {
        service.upload_articles(file, params.fetch.unwrap_or(true))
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
    ];
}

/// List articles, the last registered first
#[utoipa::path(get, path = "/articles", tag = "articles", params(ArticleParams, OutletParam, ZoneParam, Listing),
    responses((status = 200, description = "Articles, without their bodies", body = List<ArticleSummary>)))]
async fn list_articles(
    State(service): State<Service>,
    Query(articles): Query<ArticleParams>,
    Query(outlet): Query<OutletParam>,
    Query(zone): Query<ZoneParam>,
    listing: Listing,
) -> Result<Response> {
    let filter = articles.filter(&outlet, &zone)?;
    listing.respond(move |after, limit| service.clone().articles(filter.clone(), after, limit)).await
}

/// Read an article
#[utoipa::path(get, path = "/articles/{id}", tag = "articles", params(("id" = String, Path, example = "ferry")),
    responses((status = 200, description = "The article", body = ArticleDetail)))]
async fn get_article(
    State(service): State<Service>,
    Path(id): Path<ArticleId>,
) -> Result<Json<ArticleDetail>> {
    service.article_detail(&id).await.map(Json)
}

/// Delete an article, with its matchers, labels and counts
#[utoipa::path(delete, path = "/articles/{id}", tag = "articles", params(("id" = String, Path)),
    responses((status = 204, description = "Deleted")))]
async fn delete_article(State(service): State<Service>, Path(id): Path<ArticleId>) -> Result<StatusCode> {
    service.delete_article(&id).await.map(|()| StatusCode::NO_CONTENT)
}
