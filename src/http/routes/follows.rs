//! `/follows`: who follows whom.

use axum::extract::{Request, State};
use axum::http::StatusCode;
use utoipa_axum::routes;

use super::Routes;
use crate::formats::{FollowRecord, UploadParams};
use crate::http::extract::{Json, Query};
use crate::http::upload::{self, Batch, File, Form};
use crate::service::{Result, Service, UploadReport};

pub(super) fn routes() -> Routes {
    Routes::new().routes(routes!(upload_follows, delete_follows))
}

/// Add to the follower graph
///
/// Follows join retweets, replies and mentions in ranking a trend's authors and an article's sharers.
#[utoipa::path(post, path = "/follows", tag = "trends", params(UploadParams),
    request_body(content((Batch<FollowRecord> = "application/json"), (File = "application/octet-stream"), (Form = "multipart/form-data"))),
    responses((status = 200, description = "What became of the records", body = UploadReport)))]
async fn upload_follows(
    State(service): State<Service>,
    Query(params): Query<UploadParams>,
    request: Request,
) -> Result<Json<UploadReport>> {
    upload::receive(&service, request, &params, |file| service.upload_follows(file)).await.map(Json)
}

/// Delete the whole follower graph
#[utoipa::path(delete, path = "/follows", tag = "trends", responses((status = 204, description = "Deleted")))]
async fn delete_follows(State(service): State<Service>) -> Result<StatusCode> {
    service.delete_follows().await.map(|()| StatusCode::NO_CONTENT)
}
