//! `/verify`.

use std::sync::Arc;

use axum::extract::State;
use axum::response::Response;
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::routes;

use super::Verifier;
use super::claims::{CloseArticle, Verification, VerifyRequest};
use super::which::ScoredHeadline;
use crate::http::{Json, List, Listing, Query, Routes, Table};
use crate::runtime::Result;

pub fn routes() -> Routes<Verifier> {
    Routes::new().routes(routes!(verify_claims, verify_claim)).routes(routes!(which_article))
}

/// Find the articles that cover claims
///
/// Covered does not mean true: an article that debunks a claim covers it too. Nothing is stored.
#[utoipa::path(post, path = "/verify", tag = "verification", request_body = VerifyRequest,
    responses((status = 200, description = "The closest articles for each text", body = Verification)))]
async fn verify_claims(
    State(verifier): State<Arc<Verifier>>,
    Json(request): Json<VerifyRequest>,
) -> Result<Json<Verification>> {
    verifier.verify(request).await.map(Json)
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct OneClaim {
    #[param(example = "A ferry has run aground off Kestrel Point")]
    text: String,
}

impl Table for CloseArticle {
    const NAME: &str = "coverage";
    const COLUMNS: &[&str] =
        &["id", "title", "url", "domain", "published_at", "score", "covers", "sentence", "verdict"];
}

/// List the five articles closest to one claim
#[utoipa::path(get, path = "/verify", tag = "verification", params(OneClaim, Listing),
    responses((status = 200, description = "The closest first", body = List<CloseArticle>)))]
async fn verify_claim(
    State(verifier): State<Arc<Verifier>>,
    Query(OneClaim { text }): Query<OneClaim>,
    listing: Listing,
) -> Result<Response> {
    listing.respond_with(verifier.closest_articles(text, None).await?).await
}

impl Table for ScoredHeadline {
    const NAME: &str = "articles";
    const COLUMNS: &[&str] = &["id", "title", "url", "domain", "published_at", "score", "own", "relevant"];
}

/// Find which article a text is about
///
/// It is scored against the twenty closest articles. None is `relevant` if it is about none of them.
#[utoipa::path(get, path = "/which", tag = "scores", params(OneClaim, Listing),
    responses((status = 200, description = "The likeliest first", body = List<ScoredHeadline>)))]
async fn which_article(
    State(verifier): State<Arc<Verifier>>,
    Query(OneClaim { text }): Query<OneClaim>,
    listing: Listing,
) -> Result<Response> {
    listing.respond_with(verifier.articles_about(text).await?).await
}
