//! `/short-links`.

use axum::extract::{Request, State};
use axum::response::Response;
use utoipa_axum::routes;

use super::Routes;
use crate::formats::UploadParams;
use crate::http::csv::Table;
use crate::http::extract::{Json, Query};
use crate::http::list::{List, Listing};
use crate::http::upload::{self, Batch, File, Form};
use crate::service::{Result, Service, ShortLink, UploadReport};

pub(super) fn routes() -> Routes {
    Routes::new().routes(routes!(upload_short_links, list_short_links))
}

/// Upload a table of short addresses and the long ones that they stand for
///
/// CSV, JSON or JSON Lines. The counts correct themselves, whether the tweets came before or come after.
#[utoipa::path(post, path = "/short-links", tag = "tweets", params(UploadParams),
    request_body(content((Batch<ShortLink> = "application/json"), (File = "application/octet-stream"), (Form = "multipart/form-data"))),
    responses((status = 200, description = "What became of the records", body = UploadReport)))]
async fn upload_short_links(
    State(service): State<Service>,
    Query(params): Query<UploadParams>,
    request: Request,
) -> Result<Json<UploadReport>> {
    upload::receive(&service, request, &params, |file| service.upload_short_links(file)).await.map(Json)
}

impl Table for ShortLink {
    const NAME: &str = "short-links";
    const COLUMNS: &[&str] = &["short", "long"];
}

/// List the known short links, uploaded or followed
#[utoipa::path(get, path = "/short-links", tag = "tweets", params(Listing),
    responses((status = 200, description = "Each with the end of its chain", body = List<ShortLink>)))]
async fn list_short_links(State(service): State<Service>, listing: Listing) -> Result<Response> {
    listing.respond(move |after, limit| service.clone().short_links(after, limit)).await
}
