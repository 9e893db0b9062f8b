//! `/health`, `/ready`, `/status`, `/metrics` and `/rebuild`.

use std::sync::Arc;

use axum::extract::State;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::Monitor;
use super::metrics::set_gauges;
use super::report::Status;
use crate::http::metrics::render;
use crate::http::{Json, Routes};
use crate::runtime::Result;

pub fn routes() -> Routes<Monitor> {
    Routes::new()
        .routes(routes!(get_health))
        .routes(routes!(get_readiness))
        .routes(routes!(get_status))
        .routes(routes!(get_metrics))
        .routes(routes!(rebuild))
}

#[derive(Serialize, ToSchema)]
struct Health {
    #[schema(example = "ok")]
    status: &'static str,
}

/// Is the server alive?
///
/// 503 while the database is unavailable.
#[utoipa::path(get, path = "/health", tag = "state", responses((status = 200, description = "Yes", body = Health)))]
async fn get_health(State(monitor): State<Arc<Monitor>>) -> Result<Json<Health>> {
    monitor.health().await.map(|()| Json(Health { status: "ok" }))
}

/// Should it be sent requests?
///
/// 503 with the reason while its index loads, the disk is full, the database is unavailable, or a newer release has
/// taken over.
#[utoipa::path(get, path = "/ready", tag = "state", responses((status = 200, description = "Yes", body = Health)))]
async fn get_readiness(State(monitor): State<Arc<Monitor>>) -> Result<Json<Health>> {
    monitor.check_ready().await.map(|()| Json(Health { status: "ok" }))
}

/// What is stored, and how much matching is left
#[utoipa::path(get, path = "/status", tag = "state", responses((status = 200, description = "The state", body = Status)))]
async fn get_status(State(monitor): State<Arc<Monitor>>) -> Result<Json<Status>> {
    monitor.status().await.map(Json)
}

/// Requests, backlog and lag, for Prometheus
#[utoipa::path(get, path = "/metrics", tag = "state",
    responses((status = 200, description = "Prometheus's text format", body = String, content_type = "text/plain")))]
async fn get_metrics(State(monitor): State<Arc<Monitor>>) -> impl IntoResponse {
    let status = monitor.status().await.ok();
    let text = render(|| set_gauges(status.as_ref(), &monitor.obstacles(), &monitor.counting));
    ([(CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], text)
}

/// Refit and recount everything
///
/// Once that has settled, the same data and release give exactly the same counts.
#[utoipa::path(post, path = "/rebuild", tag = "state", responses((status = 202, description = "Queued")))]
async fn rebuild(State(monitor): State<Arc<Monitor>>) -> Result<StatusCode> {
    monitor.counting.rebuild().await.map(|()| StatusCode::ACCEPTED)
}
