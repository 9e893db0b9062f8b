//! Scoring texts. Once an article has been scored, that takes no trip to the database.

use std::sync::Arc;

use newsecho_core::formats::limits::MAX_TEXT_BYTES;
use newsecho_core::records::Article;

use super::models::{Models, STORED_FORMAT};
use super::scorer::{ScoreRequest, Scorer, Scores};
use super::{Counting, sql};
use crate::articles::unknown_article;
use crate::http::texts::MAX_TEXTS;
use crate::runtime::{Error, Result, codes};

/// Less text than this is scored sooner than another thread could be woken for it.
const INLINE_BYTES: usize = 4096;

/// The cache keeps each name, and anyone may choose how to spell an address.
const CACHED_NAME_BYTES: usize = 1024;

pub fn check_threshold(threshold: Option<f32>) -> Result<()> {
    Error::unless_within(codes::INVALID_FIELD, "threshold", threshold.unwrap_or_default(), 0.0..=1.0)
        .map(drop)
}

impl Counting {
    pub async fn score(&self, request: ScoreRequest) -> Result<Scores> {
        Error::unless_at_most(MAX_TEXTS, request.texts.len(), "texts")?;
        if let Some(at) = request.texts.iter().position(|text| text.len() > MAX_TEXT_BYTES) {
            let detail = format!("`texts[{at}]` has more than {} KiB: shorten it", MAX_TEXT_BYTES >> 10);
            return Err(Error::new(codes::TOO_LARGE, detail));
        }
        check_threshold(request.threshold)?;
        let scorer = self.scorer(&request.article).await?;
        if request.texts.iter().map(String::len).sum::<usize>() <= INLINE_BYTES {
            return scorer.score(&request);
        }
        self.admission.compute(move || scorer.score(&request)).await?
    }

    /// `name` is an id or an address.
    pub async fn scorer(&self, name: &str) -> Result<Arc<Scorer>> {
        let load = |_| async {
            let article = self.articles.article_named(name).await?;
            Ok(Arc::new(Scorer { models: self.models(&article).await?, article: article.id }))
        };
        if name.len() > CACHED_NAME_BYTES {
            return Box::pin(load(None)).await;
        }
        self.scorers
            .get_if(name, self.changes.models_generation(), |entry, &wanted| entry.basis >= wanted, load)
            .await
    }

    /// The stored models or, until the background work has made those, ones fitted on the spot.
    async fn models(&self, article: &Article) -> Result<Models> {
        let stored = sql::current_models(&self.db, article.key, STORED_FORMAT).await?;
        if let Some(models) = stored.as_deref().and_then(Models::from_bytes) {
            return Ok(models);
        }
        let spec =
            sql::spec(&self.db, article.key).await?.ok_or_else(|| unknown_article(article.id.as_str()))?;
        // The built-in matcher can do without the newest tweets; another may have nothing else to train on.
        let corpus =
            if spec.matchers.len() == 1 { self.tweets.index.latest() } else { self.tweets.corpus().await? };
        self.admission.compute(move || Models::fit(&spec, &corpus).0).await
    }
}
