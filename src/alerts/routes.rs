//! `/alerts`, and the log of their messages.

use std::sync::Arc;

use axum::extract::State;
use axum::http::StatusCode;
use axum::response::Response;
use utoipa_axum::routes;

use super::Alerts;
use super::definition::NewAlert;
use super::details::Alert;
use super::log::Delivery;
use super::message::Message;
use super::sql::AlertChange;
use crate::http::{Json, List, Listing, Path, Routes, Table};
use crate::runtime::Result;

/// No route answers with it, but a receiver's generated code needs it.
#[derive(utoipa::OpenApi)]
#[openapi(components(schemas(Message)))]
struct WebhookBody;

pub fn routes() -> Routes<Alerts> {
    Routes::with_openapi(<WebhookBody as utoipa::OpenApi>::openapi())
        .routes(routes!(create_alert, list_alerts))
        .routes(routes!(get_alert, change_alert, delete_alert))
        .routes(routes!(test_alert))
        .routes(routes!(list_deliveries))
        .routes(routes!(retry_delivery))
}

/// Create an alert
///
/// Its webhook is sent an `AlertMessage` for each crossing, signed as Standard Webhooks specifies. Articles that
/// are already past the threshold do not fire.
#[utoipa::path(post, path = "/alerts", tag = "alerts", request_body = NewAlert,
    responses((status = 201, description = "The alert, with its `secret` this once", body = Alert)))]
async fn create_alert(
    State(alerts): State<Arc<Alerts>>,
    Json(new): Json<NewAlert>,
) -> Result<(StatusCode, Json<Alert>)> {
    alerts.create_alert(new).await.map(|alert| (StatusCode::CREATED, Json(alert)))
}

impl Table for Alert {
    const NAME: &str = "alerts";
    const COLUMNS: &[&str] = &[
        "id",
        "name",
        "condition",
        "threshold",
        "article",
        "domain",
        "webhook_site",
        "enabled",
        "articles_above",
    ];
}

/// List alerts
#[utoipa::path(get, path = "/alerts", tag = "alerts", params(Listing),
    responses((status = 200, description = "The oldest first", body = List<Alert>)))]
async fn list_alerts(State(alerts): State<Arc<Alerts>>, listing: Listing) -> Result<Response> {
    listing.respond_with(alerts.alerts().await?).await
}

/// Read an alert
#[utoipa::path(get, path = "/alerts/{id}", tag = "alerts", params(("id" = String, Path)),
    responses((status = 200, description = "The alert", body = Alert)))]
async fn get_alert(State(alerts): State<Arc<Alerts>>, Path(id): Path<String>) -> Result<Json<Alert>> {
    alerts.alert(&id).await.map(Json)
}

/// Pause, resume or rename an alert, or change its webhook or secret
#[utoipa::path(patch, path = "/alerts/{id}", tag = "alerts", params(("id" = String, Path)), request_body = AlertChange,
    responses((status = 200, description = "The alert", body = Alert)))]
async fn change_alert(
    State(alerts): State<Arc<Alerts>>,
    Path(id): Path<String>,
    Json(change): Json<AlertChange>,
) -> Result<Json<Alert>> {
    alerts.change_alert(&id, change).await.map(Json)
}

/// Delete an alert, with its log and its unsent messages
#[utoipa::path(delete, path = "/alerts/{id}", tag = "alerts", params(("id" = String, Path)),
    responses((status = 204, description = "Deleted")))]
async fn delete_alert(State(alerts): State<Arc<Alerts>>, Path(id): Path<String>) -> Result<StatusCode> {
    alerts.delete_alert(&id).await.map(|()| StatusCode::NO_CONTENT)
}

/// Send a test message to an alert's webhook
#[utoipa::path(post, path = "/alerts/{id}/test", tag = "alerts", params(("id" = String, Path)),
    responses((status = 202, description = "Queued. The log shows what becomes of it")))]
async fn test_alert(State(alerts): State<Arc<Alerts>>, Path(id): Path<String>) -> Result<StatusCode> {
    alerts.test_alert(&id).await.map(|()| StatusCode::ACCEPTED)
}

impl Table for Delivery {
    const NAME: &str = "deliveries";
    const COLUMNS: &[&str] = &[
        "id",
        "type",
        "state",
        "created_at",
        "data.value",
        "data.article.id",
        "data.trend.label",
        "attempts",
    ];
}

/// List an alert's messages, with every attempt to deliver them
#[utoipa::path(get, path = "/alerts/{id}/deliveries", tag = "alerts", params(("id" = String, Path), Listing),
    responses((status = 200, description = "The newest first", body = List<Delivery>)))]
async fn list_deliveries(
    State(alerts): State<Arc<Alerts>>,
    Path(id): Path<String>,
    listing: Listing,
) -> Result<Response> {
    listing.respond(move |after, limit| alerts.clone().deliveries(id.clone(), after, limit)).await
}

/// Send a message again now, under the same `webhook-id`
#[utoipa::path(post, path = "/alerts/{id}/deliveries/{delivery}/retry", tag = "alerts",
    params(("id" = String, Path), ("delivery" = String, Path)), responses((status = 202, description = "Queued")))]
async fn retry_delivery(
    State(alerts): State<Arc<Alerts>>,
    Path((id, delivery)): Path<(String, String)>,
) -> Result<StatusCode> {
    alerts.retry_delivery(&id, &delivery).await.map(|()| StatusCode::ACCEPTED)
}
