//! Trends: what is rising, whether any article covers it, and its category.

pub mod item;
pub mod labelled;
pub mod learned;
pub mod routes;
pub mod sql;

use std::sync::Arc;

use newsecho_core::audience;
use newsecho_core::corpus::Corpus;
use newsecho_core::records::Headline;
use newsecho_core::trends::Trend;
use serde::Serialize;
use utoipa::ToSchema;

use self::learned::Learned;
use crate::encoder::SharedEncoder;
use crate::runtime::{Admission, Cache, Database, Result, Runtime};
use crate::tweets::Tweets;

/// An article covers a trend if one in so many of its tweets count for it, and two at least.
const COVERING_ONE_IN: usize = 10;

const LEAST_COVERING_TWEETS: usize = 2;

const ARTICLES_SHOWN: usize = 10;

#[derive(Serialize, ToSchema)]
pub struct CoveringArticle {
    #[serde(flatten)]
    pub article: Headline,
    /// Of the trend's tweets, the share that count for the article.
    pub share: f32,
}

pub struct Trends {
    db: Database,
    admission: Admission,
    tweets: Arc<Tweets>,
    encoder: SharedEncoder,
    /// By the revision of labelled trends and follows.
    learned: Cache<(), i64, Arc<Learned>>,
}

impl Trends {
    pub fn new(runtime: &Runtime, tweets: &Arc<Tweets>, encoder: &SharedEncoder) -> Arc<Self> {
        Arc::new(Self {
            db: runtime.db.clone(),
            admission: runtime.admission.clone(),
            tweets: tweets.clone(),
            encoder: encoder.clone(),
            learned: Cache::new(1),
        })
    }

    pub async fn coverage(&self, trend: &Trend, corpus: &Corpus) -> Result<Vec<CoveringArticle>> {
        let ids: Vec<&str> = audience::docs(trend.sample(), corpus).into_iter().map(|doc| doc.id()).collect();
        let least = ids.len().div_ceil(COVERING_ONE_IN).max(LEAST_COVERING_TWEETS);
        let counting = sql::articles_counting(&self.db, &ids, least, ARTICLES_SHOWN).await?;
        Ok(counting
            .into_iter()
            .map(|(article, tweets)| CoveringArticle { article, share: tweets as f32 / ids.len() as f32 })
            .collect())
    }
}
