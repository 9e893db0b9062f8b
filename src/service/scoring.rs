//! Scoring texts. Once an article has been scored, that takes no trip to the database.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, AtomicU64, Ordering};

use quick_cache::sync::Cache;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::articles::unknown_article;
use super::fits::{Models, STORED_FORMAT};
use super::texts::MAX_TEXTS;
use super::{Error, Result, Service, codes};
use crate::formats::limits::MAX_TEXT_BYTES;
use crate::matching::{Caveat, WordWeight};
use crate::records::{Article, ArticleId, MatcherId};
use crate::text::Language;

/// Less text than this is scored sooner than another thread could be woken for it.
const INLINE_BYTES: usize = 4096;

const CACHED_ARTICLES: usize = 20_000;

/// The cache keeps each name, and anyone may choose how to spell an address.
const CACHED_NAME_BYTES: usize = 1024;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ScoreRequest {
    /// The article's id, or any spelling of its address.
    #[schema(value_type = String, example = "ferry")]
    #[serde(deserialize_with = "crate::records::text_or_digits")]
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

pub(super) struct Scorer {
    article: ArticleId,
    pub models: Models,
}

/// By the name that the caller used. An entry from an earlier epoch is read again when it is next asked for.
pub(super) struct Scorers {
    cache: Cache<String, (u64, Arc<Scorer>)>,
    epoch: AtomicU64,
    models_version: AtomicI64,
}

impl Default for Scorers {
    fn default() -> Self {
        Self {
            cache: Cache::new(CACHED_ARTICLES),
            epoch: AtomicU64::new(0),
            models_version: AtomicI64::new(0),
        }
    }
}

impl Scorers {
    pub fn outdate(&self) {
        self.epoch.fetch_add(1, Ordering::SeqCst);
    }

    pub fn observe(&self, models_version: i64) {
        if self.models_version.load(Ordering::SeqCst) != models_version {
            self.outdate();
            self.models_version.store(models_version, Ordering::SeqCst);
        }
    }
}

pub(super) fn check_threshold(threshold: Option<f32>) -> Result<()> {
    Error::unless_within(codes::INVALID_FIELD, "threshold", threshold.unwrap_or_default(), 0.0..=1.0)
        .map(drop)
}

impl Service {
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
        self.compute(move || scorer.score(&request)).await?
    }

    /// `name` is an id or an address.
    pub(super) async fn scorer(&self, name: &str) -> Result<Arc<Scorer>> {
        if name.len() > CACHED_NAME_BYTES {
            return Ok(self.load_scorer(name).await?.1);
        }
        let (cache, epoch) = (&self.scorers.cache, self.scorers.epoch.load(Ordering::SeqCst));
        loop {
            // Of the callers that find none, one loads it and the others wait.
            match cache.get_or_insert_async(name, async { Box::pin(self.load_scorer(name)).await }).await? {
                (loaded, scorer) if loaded >= epoch => return Ok(scorer),
                _ => drop(cache.remove_if(name, |(loaded, _)| *loaded < epoch)),
            }
        }
    }

    /// With the epoch that it is at least as new as.
    async fn load_scorer(&self, name: &str) -> Result<(u64, Arc<Scorer>)> {
        let epoch = self.scorers.epoch.load(Ordering::SeqCst);
        let article = self.article_named(name).await?;
        Ok((epoch, Arc::new(Scorer { models: self.models(&article).await?, article: article.id })))
    }

    /// The stored models or, until the background work has made those, ones fitted on the spot.
    async fn models(&self, article: &Article) -> Result<Models> {
        let stored = self.store.current_models(article.key, STORED_FORMAT).await?;
        if let Some(models) = stored.as_deref().and_then(Models::from_bytes) {
            return Ok(models);
        }
        let spec = self.store.spec(article.key).await?.ok_or_else(|| unknown_article(article.id.as_str()))?;
        // The built-in matcher can do without the newest tweets; another may have nothing else to train on.
        let corpus = if spec.matchers.len() == 1 { self.index.latest() } else { self.corpus().await? };
        self.compute(move || Models::fit(&spec, &corpus).0).await
    }
}

impl Scorer {
    fn score(&self, request: &ScoreRequest) -> Result<Scores> {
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
