//! `/links` and `/short-links`.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::response::Response;
use newsecho_core::formats::UploadParams;
use utoipa_axum::routes;

use super::Links;
use super::ranking::SharedLink;
use super::short_links::ShortLink;
use crate::http::{Json, List, Listing, OutletParam, PeriodParams, Query, Routes, Table, ZoneParam};
use crate::ingest::{Batch, File, Form, UploadReport, receive};
use crate::runtime::Result;

pub fn routes() -> Routes<Links> {
    Routes::new().routes(routes!(rank_links)).routes(routes!(upload_short_links, list_short_links))
}

impl Table for SharedLink {
    const NAME: &str = "links";
    const COLUMNS: &[&str] = &["url", "domain", "tweets", "article"];
}

/// Rank the addresses that tweets share, registered or not
#[utoipa::path(get, path = "/links", tag = "popularity", params(PeriodParams, OutletParam, ZoneParam, Listing),
    responses((status = 200, description = "The most shared first", body = List<SharedLink>)))]
async fn rank_links(
    State(links): State<Arc<Links>>,
    Query(period): Query<PeriodParams>,
    Query(outlet): Query<OutletParam>,
    Query(zone): Query<ZoneParam>,
    listing: Listing,
) -> Result<Response> {
    let (period, outlet) = (period.period(&zone)?, outlet.outlet()?);
    listing
        .respond(move |after, limit| links.clone().shared_links(period, outlet.clone(), after, limit))
        .await
}

/// Upload a table of short addresses and the long ones that they stand for
///
/// CSV, JSON or JSON Lines. The counts correct themselves, whether the tweets came before or come after.
#[utoipa::path(post, path = "/short-links", tag = "tweets", params(UploadParams),
    request_body(content((Batch<ShortLink> = "application/json"), (File = "application/octet-stream"), (Form = "multipart/form-data"))),
    responses((status = 200, description = "What became of the records", body = UploadReport)))]
async fn upload_short_links(
    State(links): State<Arc<Links>>,
    Query(params): Query<UploadParams>,
    request: Request,
) -> Result<Json<UploadReport>> {
    receive(&links.db, request, &params, |file| links.upload_short_links(file)).await.map(Json)
}

impl Table for ShortLink {
    const NAME: &str = "short-links";
    const COLUMNS: &[&str] = &["short", "long"];
}

/// List the known short links, uploaded or followed
#[utoipa::path(get, path = "/short-links", tag = "tweets", params(Listing),
    responses((status = 200, description = "Each with the end of its chain", body = List<ShortLink>)))]
async fn list_short_links(State(links): State<Arc<Links>>, listing: Listing) -> Result<Response> {
    listing.respond(move |after, limit| links.clone().short_links(after, limit)).await
}
