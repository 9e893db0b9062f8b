//! What `/status` says.

use std::env;

use chrono::Utc;
use newsecho_core::records::{Period, Time};
use serde::Serialize;
use utoipa::ToSchema;

use super::Monitor;
use super::obstacle::Obstacle;
use crate::counting;
use crate::counting::sql::FailedJob;
use crate::encoder::EncoderState;
use crate::runtime::Result;

const FAILURES_SHOWN: usize = 20;

#[derive(Serialize, ToSchema)]
pub struct Status {
    pub release: &'static str,
    /// What `GET /ready` says.
    pub ready: bool,
    /// Why it is not.
    pub obstacles: Vec<Obstacle>,
    pub articles: i64,
    pub tweets: i64,
    /// Among those that this server has indexed, leaving out any dated in the future.
    #[schema(value_type = Option<String>, format = DateTime)]
    pub newest_tweet_at: Option<Time>,
    /// The counts are final: no matching is due for anything acknowledged, and none waits for the encoder.
    pub settled: bool,
    /// Changes whenever a tweet, an article, a label or a count does.
    pub version: i64,
    /// Written, but not yet matched with every article.
    pub tweets_pending: i64,
    /// Queued requests to fit and count an article. One that changed several times has several.
    pub articles_pending: i64,
    /// The age of the oldest change that the counts do not show yet.
    pub lag_seconds: f64,
    /// Articles whose matching kept failing and is set aside. `POST /rebuild` tries them again.
    pub failed_jobs: i64,
    /// The first few of those.
    pub failures: Vec<FailedJob>,
    pub encoder: EncoderState,
    /// Why the encoder failed. It is tried again every five minutes.
    pub encoder_problem: Option<String>,
    /// The encoder for other languages than English, which is `unused` until they are needed.
    pub multilingual_encoder: EncoderState,
    pub multilingual_encoder_problem: Option<String>,
    /// Articles that the encoder has yet to read. Until then they are verified by their words.
    pub vectors_pending: i64,
}

impl Monitor {
    pub async fn status(&self) -> Result<Status> {
        // Asked on both sides, since a pass may ask for an encoder, and a loaded one queue passes, meanwhile.
        let awaited_encoder = self.counting.awaits_encoder();
        let (progress, slot) = (self.changes.refresh().await?, self.encoder.english.content());
        let awaits_encoder = awaited_encoder || self.counting.awaits_encoder();
        let multilingual = self.encoder.multilingual.content();
        let so_far = Period { from: None, to: Some(Utc::now()) };
        let obstacles = self.obstacles();
        Ok(Status {
            release: env!("CARGO_PKG_VERSION"),
            ready: obstacles.is_empty(),
            obstacles,
            articles: progress.articles,
            tweets: progress.tweets,
            newest_tweet_at: self.tweets.index.latest().dated(so_far).span().map(|(_, newest)| newest),
            settled: progress.is_settled() && !(awaits_encoder && progress.articles > 0),
            version: progress.sum_of_versions(),
            tweets_pending: progress.tweets_pending,
            articles_pending: progress.articles_pending,
            lag_seconds: progress.lag_seconds(),
            failed_jobs: progress.failed_refits,
            failures: if progress.failed_refits > 0 {
                counting::sql::failed_refits(&self.db, FAILURES_SHOWN).await?
            } else {
                Vec::new()
            },
            encoder: slot.state,
            encoder_problem: slot.problem.clone(),
            multilingual_encoder: multilingual.state,
            multilingual_encoder_problem: multilingual.problem,
            vectors_pending: self.classifiers.vectors_pending(progress.articles).await?,
        })
    }

    pub async fn health(&self) -> Result<()> {
        Ok(self.db.ping().await?)
    }
}
