//! The loop that every kind of background work runs in.

use std::panic::AssertUnwindSafe;
use std::time::Duration;

use futures_util::FutureExt;

use super::{Error, Result, Service, codes};

const AFTER_FAILURE: Duration = Duration::from_millis(500);

impl Service {
    /// Drops the background work where it stands. Each piece is a transaction, so none is left half done.
    pub async fn stop(&self) {
        self.stopping.cancel();
        self.tasks.close();
        self.tasks.wait().await;
    }

    /// As `repeat`, but only while no newer release shares the database.
    pub(super) fn repeat_work<Step>(
        &self,
        name: &'static str,
        pause: Duration,
        step: impl Fn(Self) -> Step + Send + 'static,
    ) where
        Step: Future<Output = Result<bool>> + Send + 'static,
    {
        self.repeat(name, pause, move |service| {
            let (mut is_newest, work) = (service.is_newest.subscribe(), step(service));
            async move {
                is_newest.wait_for(|&is_newest| is_newest).await.map(drop).map_err(Error::internal)?;
                work.await
            }
        });
    }

    /// Runs `step` until the service stops: again at once if it returns true, else after `pause` or a change.
    pub(super) fn repeat<Step>(
        &self,
        name: &'static str,
        pause: Duration,
        step: impl Fn(Self) -> Step + Send + 'static,
    ) where
        Step: Future<Output = Result<bool>> + Send + 'static,
    {
        let service = self.clone();
        self.tasks.spawn(self.stopping.clone().run_until_cancelled_owned(async move {
            let mut failing = false;
            loop {
                let changed = service.changed.notified();
                let outcome = AssertUnwindSafe(step(service.clone())).catch_unwind().await;
                let outcome = outcome.unwrap_or_else(|_| Err(Error::internal("a background step panicked")));
                match &outcome {
                    Ok(true) => {}
                    Ok(false) => drop(tokio::time::timeout(pause, changed).await),
                    Err(error) => {
                        if error.code == codes::DISK_FULL {
                            service.note_disk_full();
                        }
                        if !failing {
                            tracing::warn!(%error, "{name} failed, and will be tried again");
                        }
                        tokio::time::sleep(AFTER_FAILURE).await;
                    }
                }
                failing = outcome.is_err();
            }
        }));
    }
}
