//! The server's state, and starting over.

use std::time::Duration;

use chrono::Utc;
use serde::Serialize;
use utoipa::ToSchema;

use super::encoder::EncoderState;
use super::{Obstacle, Result, Service};
use crate::audience::span;
use crate::corpus::Version;
use crate::records::{Period, Time};
use crate::store::{Backlog, FailedJob};

const FAILURES_SHOWN: usize = 20;
const WAITING_PAUSE: Duration = Duration::from_millis(100);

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
    /// No matching is due for anything acknowledged.
    pub settled: bool,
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
    /// Articles that the encoder has yet to read. Until then they are verified by their words.
    pub vectors_pending: i64,
}

impl Service {
    pub async fn status(&self) -> Result<Status> {
        let (backlog, slot) = (self.backlog().await?, self.encoder.load_full());
        let so_far = Period { from: None, to: Some(Utc::now()) };
        let obstacles = self.obstacles();
        Ok(Status {
            release: env!("CARGO_PKG_VERSION"),
            ready: obstacles.is_empty(),
            obstacles,
            articles: backlog.articles,
            tweets: backlog.tweets,
            newest_tweet_at: span(&self.index.latest().dated(so_far)).map(|(_, newest)| newest),
            settled: backlog.is_settled(),
            tweets_pending: backlog.tweets_pending,
            articles_pending: backlog.articles_pending,
            lag_seconds: backlog.lag_seconds,
            failed_jobs: backlog.failed_jobs,
            failures: if backlog.failed_jobs > 0 {
                self.store.failed_jobs(FAILURES_SHOWN).await?
            } else {
                Vec::new()
            },
            encoder: slot.state,
            encoder_problem: slot.problem.clone(),
            vectors_pending: self.vectors_pending(&slot, backlog.articles).await?,
        })
    }

    pub async fn health(&self) -> Result<()> {
        Ok(self.store.ping().await?)
    }

    pub async fn rebuild(&self) -> Result<()> {
        let mut catalog = self.store.catalog().await?;
        catalog.recount_all().await?;
        self.publish(catalog).await
    }

    /// Returns once the counts show the tweets up to `version`, and the articles so far.
    pub(super) async fn matched_through(&self, version: Version) -> Result<()> {
        let revision = self.store.catalog_revision().await?;
        while !self.store.has_matched(version, revision).await? {
            tokio::time::sleep(WAITING_PAUSE).await;
        }
        Ok(())
    }

    /// Also drops outdated scorers, so that whoever is told `settled` gets the settled scores.
    pub(super) async fn backlog(&self) -> Result<Backlog> {
        let backlog = self.store.backlog().await?;
        self.scorers.observe(backlog.models_version);
        self.last_backlog.store(backlog.into());
        Ok(backlog)
    }
}
