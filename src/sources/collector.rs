//! Holding a source: running its parts, trying each again after a failure, and letting go when the turn is over.

use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use tokio::time::sleep;
use url::Url;

use super::Sources;
use super::definition::Kind;
use super::sql::{self, SOURCE_JOB, Settings, Standing, Turn};
use crate::runtime::outbound::fetch_jobs::{Failure, LONGEST_PAUSE};
use crate::runtime::{Error, Job, Outcome, Result};

const HEARTBEAT: Duration = Duration::from_secs(1);

/// The pause after a failure doubles from the first to the last. A step that ran for as long as the last starts anew.
const FIRST_RETRY: Duration = Duration::from_millis(500);
const SLOWEST_RETRY: Duration = Duration::from_secs(30);

/// After a refusal, such as that of a token, which asking again soon would not change.
const AFTER_REFUSAL: Duration = Duration::from_mins(10);

/// Gives the pause before it is run again.
pub type Step = Result<Duration, Failure>;

pub struct Collector {
    pub sources: Arc<Sources>,
    pub turn: Turn,
    pub settings: Settings,
    pub url: Url,
}

impl Sources {
    pub(super) async fn collect(self: Arc<Self>, job: Arc<Job>) -> Result<Outcome> {
        let Some((turn, settings)) = sql::take_turn(&self.db, job.key).await? else {
            return Ok(Outcome::default());
        };
        let url = Url::parse(&settings.url).map_err(Error::internal)?;
        let collector = Collector { sources: self, turn, settings, url };
        tokio::select! {
            () = collector.run() => Ok(Outcome::default()),
            pause = collector.hold() => Ok(Outcome { again_in: Some(Duration::ZERO), pause, error: None }),
        }
    }
}

impl Collector {
    async fn run(&self) {
        match self.settings.kind {
            Kind::Bluesky => self.follow_bluesky().await,
            Kind::Mastodon => self.follow_mastodon().await,
            Kind::X => self.repeat(None, || self.search_x()).await,
            Kind::Demo => self.repeat(None, || self.invent_post()).await,
        }
    }

    /// Returns when the turn is over, with the time for which the source's lane must stay taken.
    async fn hold(&self) -> Duration {
        loop {
            sleep(HEARTBEAT).await;
            match self.turn.standing(&self.sources.db).await {
                Ok(Standing::TakenOver) => return SOURCE_JOB.lease,
                Ok(Standing::Changed) => return Duration::ZERO,
                _ if !*self.sources.tasks.may_work.borrow() => return Duration::ZERO,
                Ok(Standing::Held) | Err(_) => {}
            }
        }
    }

    /// Never returns. `aside` names a part without which posts still arrive.
    pub async fn repeat<Running: Future<Output = Step>>(
        &self,
        aside: Option<&str>,
        step: impl Fn() -> Running,
    ) {
        let mut retry = FIRST_RETRY;
        loop {
            let (started, outcome) = (Instant::now(), step().await);
            if outcome.is_ok() || started.elapsed() > SLOWEST_RETRY {
                retry = FIRST_RETRY;
            }
            let pause = match outcome {
                Ok(pause) => pause,
                Err(Failure { reason, is_transient, asked_pause }) => {
                    let error = aside.map_or(reason.clone(), |part| format!("{part}: {reason}"));
                    tracing::warn!(
                        source = self.turn.source,
                        error,
                        "collecting failed, and will be tried again"
                    );
                    let _ = self.turn.note_error(&self.sources.db, &error, aside.is_none()).await;
                    let own = if is_transient { retry } else { AFTER_REFUSAL };
                    retry = SLOWEST_RETRY.min(2 * retry);
                    own.max(asked_pause.unwrap_or_default().min(LONGEST_PAUSE))
                }
            };
            sleep(pause).await;
        }
    }

    /// As it was committed.
    pub async fn cursor<Cursor: DeserializeOwned + Default>(&self, name: &str) -> Result<Cursor> {
        Ok(serde_json::from_value(self.turn.cursor(&self.sources.db, name).await?).unwrap_or_default())
    }

    pub fn token(&self) -> Option<&str> {
        self.settings.token.as_deref()
    }
}

/// `base` with another path and these parameters.
pub fn address<'a>(base: &Url, path: &str, parameters: impl IntoIterator<Item = (&'a str, &'a str)>) -> Url {
    let mut url = base.clone();
    url.set_path(path);
    url.query_pairs_mut().extend_pairs(parameters);
    url
}
