//! Background fetching. A server takes a host for itself, fetches a few of its addresses, and lets it rest.

mod feeds;
mod links;
mod pages;

use std::sync::Arc;
use std::sync::atomic::AtomicI64;
use std::time::Duration;

use futures_util::future::join_all;
use tokio::sync::Semaphore;

pub(super) use self::pages::FETCH_FAILED;
use super::{Error, Result, Service, codes};
use crate::fetch::{FetchError, Fetcher};
use crate::links::Shorteners;
use crate::store::{Fetch, FetchCounts, FetchKind, FetchOutcome};

/// For each server.
const HOSTS_AT_ONCE: usize = 6;
/// Among all servers.
const FETCHES_PER_HOST: usize = 4;
const HOST_PAUSE: Duration = Duration::from_millis(500);
/// Longer than a round of fetches can take.
const HOST_LEASE: Duration = Duration::from_secs(90);
const LOOK_EVERY: Duration = Duration::from_millis(500);

/// The pauses before a page or a link is tried again. After the last it is given up.
const RETRIES: [Duration; 3] = [Duration::from_mins(1), Duration::from_mins(15), Duration::from_hours(4)];
/// However long a site asks to be left alone, or a feed has been failing.
const LONGEST_PAUSE: Duration = Duration::from_hours(24);

pub struct FetchConfig {
    pub fetcher: Fetcher,
    pub shorteners: Shorteners,
    /// Follow the short links in tweets.
    pub resolve_links: bool,
}

/// Why an attempt came to nothing.
struct Failure {
    reason: String,
    is_transient: bool,
    asked_pause: Option<Duration>,
}

impl Failure {
    fn lasting(reason: impl ToString) -> Self {
        Self { reason: reason.to_string(), is_transient: false, asked_pause: None }
    }

    /// When a page or a link is tried again, if it is.
    fn retry_after(&self, fetch: &Fetch) -> Option<Duration> {
        RETRIES.get(fetch.attempts as usize - 1).copied().filter(|_| self.is_transient)
    }
}

impl From<FetchError> for Failure {
    fn from(error: FetchError) -> Self {
        Self {
            reason: error.to_string(),
            is_transient: error.is_transient(),
            asked_pause: error.retry_after(),
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self { is_transient: error.code.status >= 500 || error.code == codes::BUSY, ..Self::lasting(error) }
    }
}

impl From<crate::store::Error> for Failure {
    fn from(error: crate::store::Error) -> Self {
        Error::from(error).into()
    }
}

impl Service {
    pub(super) fn start_fetching(&self) {
        let turns = Arc::new(Semaphore::new(HOSTS_AT_ONCE));
        self.repeat_work("fetching", LOOK_EVERY, move |service| service.visit_next_host(turns.clone()));
        if self.config.fetching.resolve_links {
            let searched = Arc::new(AtomicI64::new(-1));
            self.repeat_work("finding short links", LOOK_EVERY, move |service| {
                service.find_short_links(searched.clone())
            });
        }
    }

    pub async fn fetch_counts(&self) -> Result<FetchCounts> {
        Ok(self.store.fetch_counts().await?)
    }

    pub async fn retry_fetches(&self) -> Result<()> {
        Ok(self.store.retry_fetches().await?)
    }

    async fn visit_next_host(self, turns: Arc<Semaphore>) -> Result<bool> {
        let turn = turns.acquire_owned().await.map_err(Error::internal)?;
        let claimed =
            self.store.claim_host(self.config.fetching.resolve_links, FETCHES_PER_HOST, HOST_LEASE).await?;
        let Some((host, fetches)) = claimed else { return Ok(false) };
        let service = self.clone();
        self.tasks.spawn(async move {
            let attempts = join_all(fetches.iter().map(|fetch| service.attempt(fetch)));
            let asked_pauses = service.stopping.run_until_cancelled(attempts).await.unwrap_or_default();
            let pause = asked_pauses.into_iter().flatten().fold(HOST_PAUSE, Duration::max);
            // Should this fail, the lease runs out by itself.
            let _ = service.store.release_host(&host, pause.min(LONGEST_PAUSE)).await;
            drop(turn);
        });
        Ok(true)
    }

    /// Returns the pause that the host asked for.
    async fn attempt(&self, fetch: &Fetch) -> Option<Duration> {
        let attempt = match fetch.kind {
            FetchKind::Page => self.fetch_page(fetch).await,
            FetchKind::Feed => self.poll_feed(fetch).await,
            FetchKind::Link => self.follow_link(fetch).await,
        };
        let asked_pause = attempt.as_ref().err().and_then(|failure| failure.asked_pause);
        let outcome = match attempt {
            Ok(outcome) => outcome,
            Err(failure) if fetch.kind == FetchKind::Feed => FetchOutcome::Failed {
                retry_after: Some(self.feed_back_off(fetch).await),
                error: failure.reason,
            },
            Err(failure) => {
                FetchOutcome::Failed { retry_after: failure.retry_after(fetch), error: failure.reason }
            }
        };
        if let Err(error) = self.store.finish_fetch(fetch, outcome).await {
            tracing::warn!(%error, "a fetch could not be recorded, and will be made again");
        }
        asked_pause
    }
}
