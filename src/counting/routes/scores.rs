//! `/score` and `/analyze`.

use std::sync::Arc;

use axum::extract::State;
use newsecho_core::records::MatcherId;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use crate::counting::Counting;
use crate::counting::analysis::Analysis;
use crate::counting::scorer::{ScoreRequest, Scores};
use crate::http::{Json, Query, Routes};
use crate::runtime::Result;

pub fn routes() -> Routes<Counting> {
    Routes::new().routes(routes!(score_texts, score_text)).routes(routes!(analyze_texts))
}

/// Score texts against an article
///
/// Nothing is stored.
#[utoipa::path(post, path = "/score", tag = "scores", request_body = ScoreRequest,
    responses((status = 200, description = "A score for each text", body = Scores)))]
async fn score_texts(
    State(counting): State<Arc<Counting>>,
    Json(request): Json<ScoreRequest>,
) -> Result<Json<Scores>> {
    counting.score(request).await.map(Json)
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct OneText {
    /// The article's id, or any spelling of its address.
    #[param(example = "ferry")]
    article: String,
    #[param(example = "Everyone off the stranded ferry is safe")]
    text: String,
    /// By default the article's active one.
    #[param(inline)]
    matcher: Option<MatcherId>,
    /// By default the matcher's own.
    #[param(minimum = 0, maximum = 1)]
    threshold: Option<f32>,
    /// Detected when left out.
    language: Option<String>,
    /// Give the words that made the score.
    explain: Option<bool>,
}

/// Score one text against an article
#[utoipa::path(get, path = "/score", tag = "scores", params(OneText), responses((status = 200, description = "One score", body = Scores)))]
async fn score_text(
    State(counting): State<Arc<Counting>>,
    Query(query): Query<OneText>,
) -> Result<Json<Scores>> {
    let OneText { article, text, matcher, threshold, language, explain } = query;
    let explain = explain.unwrap_or_default();
    counting
        .score(ScoreRequest { article, texts: vec![text], matcher, threshold, language, explain })
        .await
        .map(Json)
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct AnalyzeRequest {
    #[schema(max_items = 1000, example = json!(["Anayasamızın ilk maddesi", "#FerryRescue under way"]))]
    texts: Vec<String>,
    /// Detected for each text when left out.
    language: Option<String>,
}

#[derive(Serialize, ToSchema)]
struct Analyses {
    results: Vec<Analysis>,
}

/// Show the words of texts as matchers see them
#[utoipa::path(post, path = "/analyze", tag = "scores", request_body = AnalyzeRequest,
    responses((status = 200, description = "The tokens of each text", body = Analyses)))]
async fn analyze_texts(
    State(counting): State<Arc<Counting>>,
    Json(request): Json<AnalyzeRequest>,
) -> Result<Json<Analyses>> {
    counting.analyze(request.texts, request.language).await.map(|results| Json(Analyses { results }))
}
