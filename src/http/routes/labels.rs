//! Users' marks on an article's tweets.

use axum::extract::State;
use axum::http::StatusCode;
use axum::response::Response;
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::Routes;
use crate::http::csv::Table;
use crate::http::extract::{Json, Path};
use crate::http::list::{List, Listing};
use crate::records::{ArticleId, TweetId};
use crate::service::{Label, Result, Review, Service, Strategy};

const DEFAULT_REVIEW_SIZE: usize = 20;

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(mark_tweets, list_labels))
        .routes(routes!(mark_tweet, unmark_tweet))
        .routes(routes!(review_tweets))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
struct LabelPath {
    #[param(value_type = String, example = "ferry")]
    id: ArticleId,
    #[param(value_type = String)]
    tweet: TweetId,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Mark {
    relevant: bool,
}

/// Mark a tweet as relevant or not
///
/// A mark overrides links and matchers in the counts, survives retraining, and teaches `adaptive`.
#[utoipa::path(put, path = "/articles/{id}/labels/{tweet}", tag = "labels", params(LabelPath), request_body = Mark,
    responses((status = 204, description = "Marked")))]
async fn mark_tweet(
    State(service): State<Service>,
    Path(path): Path<LabelPath>,
    Json(mark): Json<Mark>,
) -> Result<StatusCode> {
    service
        .mark(&path.id, &[Label { tweet: path.tweet, relevant: mark.relevant }])
        .await
        .map(|()| StatusCode::NO_CONTENT)
}

/// Take a mark back
#[utoipa::path(delete, path = "/articles/{id}/labels/{tweet}", tag = "labels", params(LabelPath),
    responses((status = 204, description = "Unmarked")))]
async fn unmark_tweet(State(service): State<Service>, Path(path): Path<LabelPath>) -> Result<StatusCode> {
    service.unmark(&path.id, &path.tweet).await.map(|()| StatusCode::NO_CONTENT)
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Marks {
    #[schema(max_items = 10_000)]
    labels: Vec<Label>,
}

/// Mark many tweets
///
/// If one of them is not stored, none is marked.
#[utoipa::path(post, path = "/articles/{id}/labels", tag = "labels", params(("id" = String, Path, example = "ferry")),
    request_body = Marks, responses((status = 204, description = "Marked")))]
async fn mark_tweets(
    State(service): State<Service>,
    Path(id): Path<ArticleId>,
    Json(marks): Json<Marks>,
) -> Result<StatusCode> {
    service.mark(&id, &marks.labels).await.map(|()| StatusCode::NO_CONTENT)
}

impl Table for Label {
    const NAME: &str = "labels";
    const COLUMNS: &[&str] = &["tweet", "relevant"];
}

/// List an article's marks
#[utoipa::path(get, path = "/articles/{id}/labels", tag = "labels", params(("id" = String, Path, example = "ferry"), Listing),
    responses((status = 200, description = "In the order of the tweets' ids", body = List<Label>)))]
async fn list_labels(
    State(service): State<Service>,
    Path(id): Path<ArticleId>,
    listing: Listing,
) -> Result<Response> {
    listing.respond(move |after, limit| service.clone().labels(id.clone(), after, limit)).await
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct ReviewRequest {
    #[serde(default)]
    strategy: Strategy,
    /// 20 by default.
    #[schema(minimum = 1, maximum = 1000)]
    size: Option<usize>,
}

/// Get tweets to mark
///
/// A random sample is remembered. As its tweets are marked, the article's popularity gains a `precision`.
#[utoipa::path(post, path = "/articles/{id}/review", tag = "labels", params(("id" = String, Path, example = "ferry")),
    request_body = ReviewRequest, responses((status = 200, description = "Unmarked tweets", body = Review)))]
async fn review_tweets(
    State(service): State<Service>,
    Path(id): Path<ArticleId>,
    Json(request): Json<ReviewRequest>,
) -> Result<Json<Review>> {
    service.review(&id, request.strategy, request.size.unwrap_or(DEFAULT_REVIEW_SIZE)).await.map(Json)
}
