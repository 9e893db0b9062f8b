//! Which article a text is about: the closest ones, each asked for its own score.

use std::sync::Arc;

use newsecho_core::links;
use newsecho_core::records::{Article, Headline};
use serde::Serialize;
use utoipa::ToSchema;

use super::Verifier;
use super::claims::CloseArticle;
use crate::articles::sql::article_at;
use crate::counting::scorer::ScoreRequest;
use crate::runtime::{Result, codes};

const CANDIDATES: usize = 20;

#[derive(Serialize, ToSchema)]
pub struct ScoredHeadline {
    #[serde(flatten)]
    pub headline: Headline,
    /// As `/score` gives them: for the article's story, and for its own news. Both are 1 for an article that the text links.
    pub score: f32,
    pub own: f32,
    pub relevant: bool,
}

impl Verifier {
    /// The likeliest first.
    pub async fn articles_about(self: &Arc<Self>, text: String) -> Result<Vec<ScoredHeadline>> {
        let mut scored = self.linked_in(&text).await?;
        let linked = scored.len();
        for close in self.closest_articles(text.clone(), Some(CANDIDATES)).await? {
            let CloseArticle { id, title, url, domain, published_at, .. } = close;
            let headline = Headline { id, title, url, domain, published_at };
            if scored.iter().any(|known| known.headline.id == headline.id) {
                continue;
            }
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
        scored[linked..].sort_by(|a, b| b.relevant.cmp(&a.relevant).then(b.own.total_cmp(&a.own)));
        Ok(scored)
    }

    /// A post that links an article counts for it, whatever else it says.
    async fn linked_in(&self, text: &str) -> Result<Vec<ScoredHeadline>> {
        let mut linked = Vec::<ScoredHeadline>::new();
        for link in Vec::from_iter(links::in_text(text).take(CANDIDATES).map(|link| link.key())) {
            if let Some(Article { id, title, url, domain, published_at, .. }) =
                article_at(&self.db, link).await?
                && linked.iter().all(|known| known.headline.id != id)
            {
                let headline = Headline { id, title, url, domain, published_at };
                linked.push(ScoredHeadline { headline, score: 1.0, own: 1.0, relevant: true });
            }
        }
        Ok(linked)
    }
}
