//! `/fetches`.

use axum::extract::State;
use axum::http::StatusCode;
use utoipa_axum::routes;

use super::Routes;
use crate::http::extract::Json;
use crate::service::{FetchCounts, Result, Service};

pub(super) fn routes() -> Routes {
    Routes::new().routes(routes!(count_fetches)).routes(routes!(retry_fetches))
}

/// Count the pages and short links that wait to be fetched, or were given up
#[utoipa::path(get, path = "/fetches", tag = "state", responses((status = 200, description = "The counts", body = FetchCounts)))]
async fn count_fetches(State(service): State<Service>) -> Result<Json<FetchCounts>> {
    service.fetch_counts().await.map(Json)
}

/// Try again every page, short link and feed that has failed
#[utoipa::path(post, path = "/fetches/retry", tag = "state", responses((status = 202, description = "Queued")))]
async fn retry_fetches(State(service): State<Service>) -> Result<StatusCode> {
    service.retry_fetches().await.map(|()| StatusCode::ACCEPTED)
}
