//! Which article a text is about: the closest ones, each asked for its own score.

use std::sync::Arc;

use newsecho_core::records::Headline;
use serde::Serialize;
use utoipa::ToSchema;

use super::Verifier;
use super::claims::CloseArticle;
use crate::counting::scorer::ScoreRequest;
use crate::runtime::{Result, codes};

const CANDIDATES: usize = 20;

#[derive(Serialize, ToSchema)]
pub struct ScoredHeadline {
    #[serde(flatten)]
    pub headline: Headline,
    /// As `/score` gives them: for the article's story, and for its own news.
    pub score: f32,
    pub own: f32,
    pub relevant: bool,
}

impl Verifier {
    /// The likeliest first.
    pub async fn articles_about(self: &Arc<Self>, text: String) -> Result<Vec<ScoredHeadline>> {
        let mut scored = Vec::new();
        for close in self.closest_articles(text.clone(), Some(CANDIDATES)).await? {
            let CloseArticle { id, title, url, domain, published_at, .. } = close;
            let headline = Headline { id, title, url, domain, published_at };
            let scores = match self
                .counting
                .score(ScoreRequest::of_texts(headline.id.to_string(), vec![text.clone()]))
                .await
            {
                Err(error) if [codes::UNKNOWN_ARTICLE, codes::TOO_LITTLE_TO_TRAIN].contains(&error.code) => {
                    continue;
                }
                scores => scores?.scores,
            };
            scored.push(ScoredHeadline {
                headline,
                score: scores[0].score,
                own: scores[0].own,
                relevant: scores[0].relevant,
            });
        }
        scored.sort_by(|a, b| b.relevant.cmp(&a.relevant).then(b.own.total_cmp(&a.own)));
        Ok(scored)
    }
}
