//! One article's matchers, ready to score texts.

use newsecho_core::matching::{Caveat, WordWeight};
use newsecho_core::records::{ArticleId, MatcherId};
use newsecho_core::text::Language;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::models::Models;
use crate::runtime::Result;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ScoreRequest {
    /// The article's id, or any spelling of its address.
    #[schema(value_type = String, example = "ferry")]
    #[serde(deserialize_with = "newsecho_core::records::text_or_digits")]
    pub article: String,
    #[schema(max_items = 1000, example = json!(["Everyone off the stranded ferry is safe", "Soup for lunch"]))]
    pub texts: Vec<String>,
    /// By default the article's active one.
    pub matcher: Option<MatcherId>,
    /// By default the matcher's own.
    #[schema(minimum = 0, maximum = 1)]
    pub threshold: Option<f32>,
    /// Detected for each text when left out.
    pub language: Option<String>,
    /// Give the words that made each score.
    #[serde(default)]
    pub explain: bool,
}

#[derive(Serialize, ToSchema)]
pub struct Scores {
    pub article: ArticleId,
    pub matcher: MatcherId,
    pub threshold: f32,
    /// In the order of the texts.
    pub scores: Vec<Score>,
}

#[derive(Serialize, ToSchema)]
pub struct Score {
    #[schema(minimum = 0, maximum = 1)]
    pub score: f32,
    pub relevant: bool,
    /// Why a low score here is not a finding.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub caveat: Option<Caveat>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub terms: Option<Vec<WordWeight>>,
}

pub struct Scorer {
    pub article: ArticleId,
    pub models: Models,
}

impl Scorer {
    pub fn score(&self, request: &ScoreRequest) -> Result<Scores> {
        let id = request.matcher.unwrap_or(self.models.active);
        let matcher = self.models.matcher(id)?;
        let threshold = request.threshold.unwrap_or(matcher.threshold());
        let score = |text: &String| {
            let judged =
                matcher.judge(text, Language::of(request.language.as_deref(), text), request.explain);
            let relevant = judged.score > 0.0 && judged.score >= threshold;
            Score { score: judged.score, relevant, caveat: judged.caveat, terms: judged.terms }
        };
        Ok(Scores {
            article: self.article.clone(),
            matcher: id,
            threshold,
            scores: request.texts.iter().map(score).collect(),
        })
    }
}
