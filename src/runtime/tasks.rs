//! The loop that all background work runs in.

use std::panic::AssertUnwindSafe;
use std::time::Duration;

use futures_util::FutureExt;
use tokio::sync::watch;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use super::changes::Changes;
use super::error::{Error, Result};
use super::progress::Progress;

const AFTER_FAILURE: Duration = Duration::from_millis(500);

/// When a step runs next.
pub enum Again {
    Now,
    /// When what it watches has changed.
    OnChange,
    /// Then, or after this long.
    Within(Duration),
}

/// Cheap to clone.
#[derive(Clone)]
pub struct Tasks {
    changes: Changes,
    /// False while a newer release shares the database.
    pub may_work: watch::Sender<bool>,
    pub stopping: CancellationToken,
    /// `stop` waits for these.
    pub tracker: TaskTracker,
}

impl Tasks {
    pub fn new(changes: Changes) -> Self {
        Self {
            changes,
            may_work: watch::Sender::new(false),
            stopping: CancellationToken::new(),
            tracker: TaskTracker::new(),
        }
    }

    /// Drops the background work where it stands. Each piece is a transaction, so none is left half done.
    pub async fn stop(&self) {
        self.stopping.cancel();
        self.tracker.close();
        self.tracker.wait().await;
    }

    /// `task` is dropped when the server stops.
    pub fn spawn(&self, task: impl Future<Output = ()> + Send + 'static) {
        self.tracker.spawn(self.stopping.clone().run_until_cancelled_owned(task));
    }

    /// As `follow`, for a step that writes. It waits while a newer release shares the database.
    pub fn work<
        State: Clone + Send + Sync + 'static,
        Watched: PartialEq + Send + Sync,
        Step: Future<Output = Result<Again>> + Send,
    >(
        &self,
        name: &'static str,
        state: &State,
        watched: impl Fn(&Progress) -> Watched + Send + Sync + 'static,
        step: impl Fn(State) -> Step + Send + Sync + 'static,
    ) {
        let may_work = self.may_work.clone();
        self.follow(name, state, watched, move |state| {
            let (mut may_work, step) = (may_work.subscribe(), step(state));
            async move {
                let _ = may_work.wait_for(|&may_work| may_work).await;
                step.await
            }
        });
    }

    /// Runs `step` at once, and again whenever the value that `watched` picks has changed. A failure is tried again.
    pub fn follow<
        State: Clone + Send + Sync + 'static,
        Watched: PartialEq + Send + Sync,
        Step: Future<Output = Result<Again>> + Send,
    >(
        &self,
        name: &'static str,
        state: &State,
        watched: impl Fn(&Progress) -> Watched + Send + Sync + 'static,
        step: impl Fn(State) -> Step + Send + Sync + 'static,
    ) {
        let (state, changes) = (state.clone(), self.changes.clone());
        self.spawn(async move {
            let mut was_failing = false;
            loop {
                let before = watched(&changes.latest());
                let outcome = AssertUnwindSafe(step(state.clone())).catch_unwind().await;
                let outcome = outcome.unwrap_or_else(|_| Err(Error::internal("a background step panicked")));
                let changed = changes.wait_for(|now| watched(now) != before);
                match &outcome {
                    Ok(Again::Now) => {}
                    Ok(Again::OnChange) => changed.await,
                    Ok(Again::Within(pause)) => drop(timeout(*pause, changed).await),
                    Err(error) => {
                        if !was_failing {
                            tracing::warn!(%error, "{name} failed, and will be tried again");
                        }
                        sleep(AFTER_FAILURE).await;
                    }
                }
                was_failing = outcome.is_err();
            }
        });
    }
}
