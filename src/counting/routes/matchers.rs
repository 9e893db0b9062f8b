//! An article's matchers.

use std::sync::Arc;

use axum::extract::State;
use axum::http::StatusCode;
use axum::response::Response;
use newsecho_core::matching::{Evaluation, Method, Settings, Training};
use newsecho_core::records::{ArticleId, MatcherId};
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use crate::counting::Counting;
use crate::counting::matchers::MatcherDetail;
use crate::http::{Json, List, Listing, Path, Routes, Table};
use crate::runtime::Result;

pub fn routes() -> Routes<Counting> {
    Routes::new()
        .routes(routes!(train_matcher, list_matchers))
        .routes(routes!(get_matcher, delete_matcher))
        .routes(routes!(activate_matcher))
        .routes(routes!(evaluate_matcher))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct NewMatcher {
    method: Method,
    /// `both` by default.
    training: Option<Training>,
    /// By default one that needs no labels.
    #[schema(minimum = 0, maximum = 1)]
    threshold: Option<f32>,
    /// Make it the one that counts. True by default.
    activate: Option<bool>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Path)]
struct MatcherPath {
    #[param(value_type = String, example = "ferry")]
    id: ArticleId,
    #[param(inline)]
    matcher: MatcherId,
}

/// Train a matcher
///
/// 422 when there is too little to train on. Like the built-in one, it is refitted as its evidence grows.
#[utoipa::path(post, path = "/articles/{id}/matchers", tag = "matchers", params(("id" = String, Path, example = "ferry")),
    request_body = NewMatcher, responses((status = 201, description = "Trained", body = MatcherDetail)))]
async fn train_matcher(
    State(counting): State<Arc<Counting>>,
    Path(id): Path<ArticleId>,
    Json(new): Json<NewMatcher>,
) -> Result<(StatusCode, Json<MatcherDetail>)> {
    let settings = Settings {
        method: new.method,
        training: new.training.unwrap_or(Training::Both),
        threshold: new.threshold,
    };
    let matcher = counting.train_matcher(&id, settings, new.activate.unwrap_or(true)).await?;
    Ok((StatusCode::CREATED, Json(matcher)))
}

impl Table for MatcherDetail {
    const NAME: &str = "matchers";
    const COLUMNS: &[&str] =
        &["id", "method", "training", "active", "threshold", "count_threshold", "training_size", "problem"];
}

/// List an article's matchers
#[utoipa::path(get, path = "/articles/{id}/matchers", tag = "matchers", params(("id" = String, Path, example = "ferry"), Listing),
    responses((status = 200, description = "The built-in one first", body = List<MatcherDetail>)))]
async fn list_matchers(
    State(counting): State<Arc<Counting>>,
    Path(id): Path<ArticleId>,
    listing: Listing,
) -> Result<Response> {
    listing.respond_with(counting.matchers(&id).await?).await
}

/// Read a matcher
#[utoipa::path(get, path = "/articles/{id}/matchers/{matcher}", tag = "matchers", params(MatcherPath),
    responses((status = 200, description = "The matcher", body = MatcherDetail)))]
async fn get_matcher(
    State(counting): State<Arc<Counting>>,
    Path(path): Path<MatcherPath>,
) -> Result<Json<MatcherDetail>> {
    counting.matcher(&path.id, path.matcher).await.map(Json)
}

/// Delete a matcher
///
/// If it was active, the built-in one takes over.
#[utoipa::path(delete, path = "/articles/{id}/matchers/{matcher}", tag = "matchers", params(MatcherPath),
    responses((status = 204, description = "Deleted")))]
async fn delete_matcher(
    State(counting): State<Arc<Counting>>,
    Path(path): Path<MatcherPath>,
) -> Result<StatusCode> {
    counting.delete_matcher(&path.id, path.matcher).await.map(|()| StatusCode::NO_CONTENT)
}

/// Make a matcher the one that counts
#[utoipa::path(post, path = "/articles/{id}/matchers/{matcher}/activate", tag = "matchers", params(MatcherPath),
    responses((status = 200, description = "Active; the counts follow in the background", body = MatcherDetail)))]
async fn activate_matcher(
    State(counting): State<Arc<Counting>>,
    Path(path): Path<MatcherPath>,
) -> Result<Json<MatcherDetail>> {
    counting.activate_matcher(&path.id, path.matcher).await.map(Json)
}

/// Evaluate a matcher on the article's labels
///
/// Each label is judged by a model that was not trained on it. 422 until there are labels of both kinds.
#[utoipa::path(get, path = "/articles/{id}/matchers/{matcher}/evaluation", tag = "matchers", params(MatcherPath),
    responses((status = 200, description = "The figures and the ROC curve", body = Evaluation)))]
async fn evaluate_matcher(
    State(counting): State<Arc<Counting>>,
    Path(path): Path<MatcherPath>,
) -> Result<Json<Evaluation>> {
    counting.evaluate_matcher(&path.id, path.matcher).await.map(Json)
}
