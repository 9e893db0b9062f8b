//! `/score` and `/analyze`.

use std::sync::Arc;

use axum::Extension;
use axum::extract::State;
use newsecho_core::records::MatcherId;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use crate::counting::Counting;
use crate::counting::analysis::Analysis;
use crate::counting::scorer::{ScoreContext, ScoreRequest, ScoredArticle, Scores};
use crate::http::{Json, Query, Routes};
use crate::keys::sql::Scope;
use crate::runtime::{Error, Result, codes};

pub fn routes() -> Routes<Counting> {
    Routes::new().routes(routes!(score_texts, score_text)).routes(routes!(analyze_texts))
}

/// Score texts or stored tweets against an article
///
/// Nothing is stored.
#[utoipa::path(post, path = "/score", tag = "scores", request_body = ScoreRequest,
    responses((status = 200, description = "A score for each text", body = Scores)))]
async fn score_texts(
    State(counting): State<Arc<Counting>>,
    Extension(scope): Extension<Scope>,
    Json(request): Json<ScoreRequest>,
) -> Result<Json<Scores>> {
    // A public key is in web pages, and must not reach stored tweets or set off a fit.
    if (request.tweets.is_some() || matches!(request.article, ScoredArticle::Draft(_))) && scope < Scope::Read
    {
        return Err(Error::new(
            codes::INSUFFICIENT_SCOPE,
            "scoring stored `tweets`, or a draft, needs a key of scope `read`",
        ));
    }
    counting.score(request).await.map(|scores| for_scope(scores, scope))
}

/// A public key cannot list the articles, so it is not told of a rival either.
fn for_scope(mut scores: Scores, scope: Scope) -> Json<Scores> {
    if scope < Scope::Read {
        scores
            .scores
            .iter_mut()
            .filter_map(|score| score.explanation.as_mut())
            .for_each(|parts| parts.rival = None);
    }
    Json(scores)
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct OneText {
    /// The article's id, or any spelling of its address.
    #[param(example = "ferry")]
    article: String,
    #[param(example = "Everyone off the stranded ferry is safe")]
    text: String,
    /// `post` by default.
    #[param(inline)]
    context: Option<ScoreContext>,
    /// By default the article's active one.
    #[param(inline)]
    matcher: Option<MatcherId>,
    /// By default the matcher's own.
    #[param(minimum = 0, maximum = 1)]
    threshold: Option<f32>,
    /// Detected when left out.
    language: Option<String>,
    /// Say what made the score.
    explain: Option<bool>,
}

/// Score one text against an article
#[utoipa::path(get, path = "/score", tag = "scores", params(OneText), responses((status = 200, description = "One score", body = Scores)))]
async fn score_text(
    State(counting): State<Arc<Counting>>,
    Extension(scope): Extension<Scope>,
    Query(query): Query<OneText>,
) -> Result<Json<Scores>> {
    let OneText { article, text, context, matcher, threshold, language, explain } = query;
    let explain = explain.unwrap_or_default();
    counting
        .score(ScoreRequest {
            context,
            matcher,
            threshold,
            language,
            explain,
            ..ScoreRequest::of_texts(article, vec![text])
        })
        .await
        .map(|scores| for_scope(scores, scope))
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
