//! `/health`, `/ready`, `/status`, `/metrics` and `/rebuild`.

use axum::extract::State;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::Routes;
use crate::http::extract::Json;
use crate::http::metrics;
use crate::service::{Result, Service, Status};

pub fn routes() -> Routes {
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
async fn get_health(State(service): State<Service>) -> Result<Json<Health>> {
    service.health().await.map(|()| Json(Health { status: "ok" }))
}

/// Should it be sent requests?
///
/// 503 with the reason while its index loads, the disk is full, the database is unavailable, or a newer release has
/// taken over.
#[utoipa::path(get, path = "/ready", tag = "state", responses((status = 200, description = "Yes", body = Health)))]
async fn get_readiness(State(service): State<Service>) -> Result<Json<Health>> {
    service.check_ready().await.map(|()| Json(Health { status: "ok" }))
}

/// What is stored, and how much matching is left
#[utoipa::path(get, path = "/status", tag = "state", responses((status = 200, description = "The state", body = Status)))]
async fn get_status(State(service): State<Service>) -> Result<Json<Status>> {
    service.status().await.map(Json)
}

/// Requests, backlog and lag, for Prometheus
#[utoipa::path(get, path = "/metrics", tag = "state",
    responses((status = 200, description = "Prometheus's text format", body = String, content_type = "text/plain")))]
async fn get_metrics(State(service): State<Service>) -> impl IntoResponse {
    let text = metrics::render(service.status().await.ok().as_ref(), &service.obstacles());
    ([(CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], text)
}

/// Refit and recount everything
///
/// Once that has settled, the same data and release give exactly the same counts.
#[utoipa::path(post, path = "/rebuild", tag = "state", responses((status = 202, description = "Queued")))]
async fn rebuild(State(service): State<Service>) -> Result<StatusCode> {
    service.rebuild().await.map(|()| StatusCode::ACCEPTED)
}
