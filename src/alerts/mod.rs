//! Alerts: a condition, and a webhook that hears of each crossing. `docs/alerts.md` explains.

pub mod article_checks;
pub mod composing;
pub mod definition;
pub mod details;
pub mod log;
pub mod message;
pub mod routes;
pub mod sending;
pub mod slack;
pub mod sql;
pub mod trend_checks;
pub mod webhook;

use std::sync::Arc;
use std::time::{Duration, Instant};

use self::sql::MESSAGE_JOB;
use crate::articles::Articles;
use crate::embed::Embeds;
use crate::runtime::{Admission, Again, Changes, Database, Fetcher, Progress, Result, Runtime, queue};
use crate::trends::Trends;
use crate::tweets::Tweets;

pub struct Alerts {
    db: Database,
    changes: Changes,
    admission: Admission,
    fetcher: Fetcher,
    articles: Arc<Articles>,
    tweets: Arc<Tweets>,
    trends: Arc<Trends>,
    embeds: Arc<Embeds>,
}

impl Alerts {
    pub fn new(
        runtime: &Runtime,
        articles: &Arc<Articles>,
        tweets: &Arc<Tweets>,
        trends: &Arc<Trends>,
        embeds: &Arc<Embeds>,
    ) -> Arc<Self> {
        Arc::new(Self {
            db: runtime.db.clone(),
            changes: runtime.changes.clone(),
            admission: runtime.admission.clone(),
            fetcher: runtime.fetcher.clone(),
            articles: articles.clone(),
            tweets: tweets.clone(),
            trends: trends.clone(),
            embeds: embeds.clone(),
        })
    }

    pub fn start_work(self: &Arc<Self>, runtime: &Runtime) {
        let watched = |progress: &Progress| (progress.counts_version, progress.alerts_version);
        runtime.tasks.work("checking alerts", self, watched, |alerts| with_rest(alerts.check_articles()));
        runtime.tasks.work("checking trend alerts", self, watched, |alerts| with_rest(alerts.check_trends()));
        queue::serve(runtime, &MESSAGE_JOB, self, Self::send);
    }
}

/// After a round of checks, ten times its length passes before the next, so that they cannot slow matching down.
/// A speed also changes as time passes, so they run twice a minute even when no count does.
async fn with_rest(round: impl Future<Output = Result<()>>) -> Result<Again> {
    let started = Instant::now();
    round.await?;
    tokio::time::sleep((10 * started.elapsed()).clamp(Duration::from_secs(1), Duration::from_mins(5))).await;
    Ok(Again::Within(Duration::from_secs(30)))
}
