//! Users' labels on an article's tweets.

use std::sync::Arc;

use axum::extract::State;

use axum::response::Response;
use newsecho_core::records::{ArticleId, TweetId};
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use crate::counting::Counting;
use crate::counting::labels::{LabelEffect, Review, Strategy};
use crate::counting::sql::Label;
use crate::http::{Json, List, Listing, Path, Routes, Table};
use crate::runtime::Result;

const DEFAULT_REVIEW_SIZE: usize = 20;

pub fn routes() -> Routes<Counting> {
    Routes::new()
        .routes(routes!(label_tweets, list_labels))
        .routes(routes!(label_tweet, unlabel_tweet))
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
#[schema(as = Mark)]
struct Relevance {
    relevant: bool,
}

/// Label a tweet as relevant or not
///
/// A label overrides links and matchers in the counts, survives retraining, and teaches `adaptive`.
#[utoipa::path(put, path = "/articles/{id}/labels/{tweet}", tag = "labels", operation_id = "mark_tweet",
    params(LabelPath), request_body = Relevance,
    responses((status = 200, description = "What it moved", body = LabelEffect)))]
async fn label_tweet(
    State(counting): State<Arc<Counting>>,
    Path(path): Path<LabelPath>,
    Json(label): Json<Relevance>,
) -> Result<Json<LabelEffect>> {
    counting.label(&path.id, &[Label { tweet: path.tweet, relevant: label.relevant }]).await.map(Json)
}

/// Take a label back
#[utoipa::path(delete, path = "/articles/{id}/labels/{tweet}", tag = "labels", operation_id = "unmark_tweet",
    params(LabelPath),
    responses((status = 200, description = "What it moved", body = LabelEffect)))]
async fn unlabel_tweet(
    State(counting): State<Arc<Counting>>,
    Path(path): Path<LabelPath>,
) -> Result<Json<LabelEffect>> {
    counting.unlabel(&path.id, &path.tweet).await.map(Json)
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(as = Marks)]
struct Labels {
    #[schema(max_items = 10_000)]
    labels: Vec<Label>,
}

/// Label many tweets
///
/// If one of them is not stored, none is labelled.
#[utoipa::path(post, path = "/articles/{id}/labels", tag = "labels", operation_id = "mark_tweets",
    params(("id" = String, Path, example = "ferry")),
    request_body = Labels, responses((status = 200, description = "What it moved", body = LabelEffect)))]
async fn label_tweets(
    State(counting): State<Arc<Counting>>,
    Path(id): Path<ArticleId>,
    Json(labels): Json<Labels>,
) -> Result<Json<LabelEffect>> {
    counting.label(&id, &labels.labels).await.map(Json)
}

impl Table for Label {
    const NAME: &str = "labels";
    const COLUMNS: &[&str] = &["tweet", "relevant"];
}

/// List an article's labels
#[utoipa::path(get, path = "/articles/{id}/labels", tag = "labels", params(("id" = String, Path, example = "ferry"), Listing),
    responses((status = 200, description = "In the order of the tweets' ids", body = List<Label>)))]
async fn list_labels(
    State(counting): State<Arc<Counting>>,
    Path(id): Path<ArticleId>,
    listing: Listing,
) -> Result<Response> {
    listing.respond(move |after, limit| counting.clone().labels(id.clone(), after, limit)).await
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

/// Get tweets to label
///
/// A random sample is remembered. As its tweets are labelled, the article's popularity gains a `precision`.
#[utoipa::path(post, path = "/articles/{id}/review", tag = "labels", params(("id" = String, Path, example = "ferry")),
    request_body = ReviewRequest, responses((status = 200, description = "Unlabelled tweets", body = Review)))]
async fn review_tweets(
    State(counting): State<Arc<Counting>>,
    Path(id): Path<ArticleId>,
    Json(request): Json<ReviewRequest>,
) -> Result<Json<Review>> {
    counting.review(&id, request.strategy, request.size.unwrap_or(DEFAULT_REVIEW_SIZE)).await.map(Json)
}
