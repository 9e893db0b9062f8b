//! `/trends/labelled`: the examples from which trends get their categories.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::response::Response;
use newsecho_core::formats::{LabelledTrendRecord, UploadParams};
use newsecho_core::trends::Evaluation;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use crate::http::{Json, List, Listing, Query, Routes, Table};
use crate::ingest::{Batch, File, Form, UploadReport, receive};
use crate::runtime::{Error, Result, codes};
use crate::trends::Trends;
use crate::trends::sql::{self, LabelledTrendSummary};

pub fn routes() -> Routes<Trends> {
    Routes::new()
        .routes(routes!(upload_labelled_trends, list_labelled_trends, delete_labelled_trends))
        .routes(routes!(evaluate_trend_categories))
}

/// Upload labelled trends
///
/// Their tweets teach the category by text, and their authors the category by network.
#[utoipa::path(post, path = "/trends/labelled", tag = "trends", params(UploadParams),
    request_body(content((Batch<LabelledTrendRecord> = "application/json"), (File = "application/octet-stream"), (Form = "multipart/form-data"))),
    responses((status = 200, description = "What became of the records", body = UploadReport)))]
async fn upload_labelled_trends(
    State(trends): State<Arc<Trends>>,
    Query(params): Query<UploadParams>,
    request: Request,
) -> Result<Json<UploadReport>> {
    receive(&trends.db, request, &params, |file| trends.upload_labelled_trends(file)).await.map(Json)
}

impl Table for LabelledTrendSummary {
    const NAME: &str = "labelled-trends";
    const COLUMNS: &[&str] = &["topic", "day", "label", "tweets", "authors"];
}

/// List the labelled trends
#[utoipa::path(get, path = "/trends/labelled", tag = "trends", params(Listing),
    responses((status = 200, description = "By topic, then by day", body = List<LabelledTrendSummary>)))]
async fn list_labelled_trends(State(trends): State<Arc<Trends>>, listing: Listing) -> Result<Response> {
    listing.respond_with(sql::labelled_trend_summaries(&trends.db).await?).await
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct Selection {
    topic: Option<String>,
    day: Option<String>,
    label: Option<String>,
    /// `true` deletes them all.
    all: Option<bool>,
}

#[derive(Serialize, ToSchema)]
struct DeletedTrends {
    deleted: u64,
}

/// Delete the labelled trends that have this topic, day and label
#[utoipa::path(delete, path = "/trends/labelled", tag = "trends", params(Selection),
    responses((status = 200, description = "How many there were", body = DeletedTrends)))]
async fn delete_labelled_trends(
    State(trends): State<Arc<Trends>>,
    Query(selection): Query<Selection>,
) -> Result<Json<DeletedTrends>> {
    let [topic, day, label] = [&selection.topic, &selection.day, &selection.label].map(Option::as_deref);
    if topic.or(day).or(label).is_none() && selection.all != Some(true) {
        return Err(Error::new(
            codes::INVALID_PARAMETER,
            "say which to delete with `topic`, `day` or `label`, or `all=true`",
        ));
    }
    Ok(Json(DeletedTrends { deleted: sql::delete_labelled_trends(&trends.db, topic, day, label).await? }))
}

/// Cross-validate both ways to a category on the labelled trends
#[utoipa::path(get, path = "/trends/evaluation", tag = "trends",
    responses((status = 200, description = "Each way's accuracy, beside the majority baseline", body = Evaluation)))]
async fn evaluate_trend_categories(State(trends): State<Arc<Trends>>) -> Result<Json<Evaluation>> {
    trends.evaluate_trend_categories().await.map(Json)
}
