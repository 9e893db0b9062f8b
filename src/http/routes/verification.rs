//! `/verify`.

use axum::extract::State;
use utoipa_axum::routes;

use super::Routes;
use crate::http::extract::Json;
use crate::service::{Result, Service, Verification, VerifyRequest};

pub(super) fn routes() -> Routes {
    Routes::new().routes(routes!(verify_claims))
}

/// Find the articles that cover claims
///
/// Covered does not mean true: an article that debunks a claim covers it too. Nothing is stored.
#[utoipa::path(post, path = "/verify", tag = "verification", request_body = VerifyRequest,
    responses((status = 200, description = "The closest articles for each text", body = Verification)))]
async fn verify_claims(
    State(service): State<Service>,
    Json(request): Json<VerifyRequest>,
) -> Result<Json<Verification>> {
    service.verify(request).await.map(Json)
}
