//! `/fetches`.

use std::sync::Arc;

use axum::extract::State;
use axum::http::StatusCode;
use utoipa_axum::routes;

use super::Monitor;
use super::sql::{self, FetchCounts};
use crate::http::{Json, Routes};
use crate::runtime::Result;

pub fn routes() -> Routes<Monitor> {
    Routes::new().routes(routes!(count_fetches)).routes(routes!(retry_fetches))
}

/// Count the pages and short links that wait to be fetched, or were given up
#[utoipa::path(get, path = "/fetches", tag = "state", responses((status = 200, description = "The counts", body = FetchCounts)))]
async fn count_fetches(State(monitor): State<Arc<Monitor>>) -> Result<Json<FetchCounts>> {
    Ok(Json(sql::fetch_counts(&monitor.db).await?))
}

/// Try again every page, short link and feed that has failed
#[utoipa::path(post, path = "/fetches/retry", tag = "state", responses((status = 202, description = "Queued")))]
async fn retry_fetches(State(monitor): State<Arc<Monitor>>) -> Result<StatusCode> {
    sql::retry_fetches(&monitor.db).await?;
    monitor.changes.announce();
    Ok(StatusCode::ACCEPTED)
}
