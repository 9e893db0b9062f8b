//! The small chores that run in the background.

use std::time::Duration;

use super::{Result, Service};

/// How soon this process sees what another one did.
pub(super) const FOLLOW_EVERY: Duration = Duration::from_millis(200);

const TIDY_EVERY: Duration = Duration::from_secs(60);

impl Service {
    pub(super) async fn follow(&self) -> Result<bool> {
        self.backlog().await.map(|_| false)
    }

    pub(super) async fn keep_index(&self) -> Result<bool> {
        if !(self.uploads.are_running() && self.index.handover.is_filling()) {
            self.corpus().await?;
        }
        Ok(false)
    }

    pub(super) fn start_upkeep(&self) {
        self.repeat_work("tidying", Duration::ZERO, |service| async move {
            service.tidy().await?;
            tokio::time::sleep(TIDY_EVERY).await;
            Ok(false)
        });
    }

    async fn tidy(&self) -> Result<()> {
        self.store.prune_tweet_log().await?;
        self.store.prune_uploads().await?;
        self.expire_old_tweets().await
    }
}
