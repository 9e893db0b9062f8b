//! `/follows`: who follows whom.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::StatusCode;
use newsecho_core::formats::{FollowRecord, UploadParams};
use utoipa_axum::routes;

use super::{FollowerGraph, sql};
use crate::http::{Json, Query, Routes};
use crate::ingest::{Batch, File, Form, UploadReport, receive};
use crate::runtime::Result;

pub fn routes() -> Routes<FollowerGraph> {
    Routes::new().routes(routes!(upload_follows, delete_follows))
}

/// Add to the follower graph
///
/// Follows join retweets, replies and mentions in ranking a trend's authors and an article's sharers.
#[utoipa::path(post, path = "/follows", tag = "trends", params(UploadParams),
    request_body(content((Batch<FollowRecord> = "application/json"), (File = "application/octet-stream"), (Form = "multipart/form-data"))),
    responses((status = 200, description = "What became of the records", body = UploadReport)))]
async fn upload_follows(
    State(follows): State<Arc<FollowerGraph>>,
    Query(params): Query<UploadParams>,
    request: Request,
) -> Result<Json<UploadReport>> {
    receive(&follows.db, request, &params, |file| follows.upload_follows(file)).await.map(Json)
}

/// Delete the whole follower graph
#[utoipa::path(delete, path = "/follows", tag = "trends", responses((status = 204, description = "Deleted")))]
async fn delete_follows(State(follows): State<Arc<FollowerGraph>>) -> Result<StatusCode> {
    Ok(sql::delete_follows(&follows.db).await.map(|()| StatusCode::NO_CONTENT)?)
}
