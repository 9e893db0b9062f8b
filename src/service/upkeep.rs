//! The small chores that run in the background.

use std::time::Duration;

use chrono::{TimeDelta, Utc};

use super::{Result, Service};
use crate::records::Period;

/// How soon this process sees what another one did.
pub(super) const FOLLOW_EVERY: Duration = Duration::from_millis(200);

const TIDY_EVERY: Duration = Duration::from_secs(60);
const EXPIRED_AT_ONCE: usize = 50_000;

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
        let age = self.config.expire_after.and_then(|age| TimeDelta::from_std(age).ok());
        let Some(cutoff) = age.and_then(|age| Utc::now().checked_sub_signed(age)) else { return Ok(()) };
        loop {
            let corpus = self.corpus().await?;
            let expired = corpus.dated(Period { from: None, to: Some(cutoff) });
            let ids: Vec<_> = expired.docs().take(EXPIRED_AT_ONCE).map(|doc| doc.id().to_owned()).collect();
            if ids.is_empty() {
                return Ok(());
            }
            let deleted = self.store.delete_tweets(&ids, false).await?;
            tracing::info!(deleted, "expired old tweets");
        }
    }
}
