//! `/health`, `/status` and `/rebuild`.

use axum::extract::State;
use axum::http::StatusCode;
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::Routes;
use crate::http::extract::Json;
use crate::service::{Result, Service, Status};

pub fn routes() -> Routes {
    Routes::new().routes(routes!(get_health)).routes(routes!(get_status)).routes(routes!(rebuild))
}

#[derive(Serialize, ToSchema)]
struct Health {
    #[schema(example = "ok")]
    status: &'static str,
}

/// Can requests be served?
///
/// 503 while the database is unavailable.
#[utoipa::path(get, path = "/health", tag = "state", responses((status = 200, description = "Yes", body = Health)))]
async fn get_health(State(service): State<Service>) -> Result<Json<Health>> {
    service.health().await.map(|()| Json(Health { status: "ok" }))
}

/// What is stored, and how much matching is left
#[utoipa::path(get, path = "/status", tag = "state", responses((status = 200, description = "The state", body = Status)))]
async fn get_status(State(service): State<Service>) -> Result<Json<Status>> {
    service.status().await.map(Json)
}

/// Refit and recount everything
///
/// Once that has settled, the same data and release give exactly the same counts.
#[utoipa::path(post, path = "/rebuild", tag = "state", responses((status = 202, description = "Queued")))]
async fn rebuild(State(service): State<Service>) -> Result<StatusCode> {
    service.rebuild().await.map(|()| StatusCode::ACCEPTED)
}
