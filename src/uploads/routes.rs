//! `/uploads`.

use std::sync::Arc;

use axum::extract::State;
use axum::response::Response;
use utoipa_axum::routes;

use super::Uploads;
use crate::http::{Json, List, Listing, Path, Routes, Table};
use crate::ingest::Undone;
use crate::ingest::sql::UploadSummary;
use crate::runtime::Result;

pub fn routes() -> Routes<Uploads> {
    Routes::new().routes(routes!(list_uploads)).routes(routes!(get_upload, take_back_upload))
}

impl Table for UploadSummary {
    const NAME: &str = "uploads";
    const COLUMNS: &[&str] =
        &["id", "kind", "name", "state", "started_at", "inserted", "updated", "duplicates", "rejected"];
}

/// List the uploads of the last 30 days
#[utoipa::path(get, path = "/uploads", tag = "uploads", params(Listing),
    responses((status = 200, description = "The latest first", body = List<UploadSummary>)))]
async fn list_uploads(State(uploads): State<Arc<Uploads>>, listing: Listing) -> Result<Response> {
    listing.respond(move |after, limit| uploads.clone().recent_uploads(after, limit)).await
}

/// Read what became of an upload
#[utoipa::path(get, path = "/uploads/{id}", tag = "uploads", params(("id" = String, Path)),
    responses((status = 200, description = "The upload", body = UploadSummary)))]
async fn get_upload(
    State(uploads): State<Arc<Uploads>>,
    Path(id): Path<String>,
) -> Result<Json<UploadSummary>> {
    uploads.recent_upload(&id).await.map(Json)
}

/// Take an upload back
///
/// What it added is removed, and what it changed is restored, unless a later upload has it too. The same records can
/// be uploaded again. What its notices deleted stays deleted.
#[utoipa::path(delete, path = "/uploads/{id}", tag = "uploads", params(("id" = String, Path)),
    responses((status = 200, description = "What became of its records", body = Undone)))]
async fn take_back_upload(
    State(uploads): State<Arc<Uploads>>,
    Path(id): Path<String>,
) -> Result<Json<Undone>> {
    uploads.take_back(&id).await.map(Json)
}
