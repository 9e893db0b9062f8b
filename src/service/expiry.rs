//! Removing the text and the authors of old tweets. What they counted for stays.

use chrono::{TimeDelta, Utc};

use super::courtesy::{Courtesy, PATIENCE};
use super::{Result, Service};
use crate::records::Period;

const EXPIRED_AT_ONCE: usize = 50_000;

impl Service {
    pub(super) async fn expire_old_tweets(&self) -> Result<()> {
        let age = self.config.expire_after.and_then(|age| TimeDelta::from_std(age).ok());
        let Some(cutoff) = age.and_then(|age| Utc::now().checked_sub_signed(age)) else { return Ok(()) };
        let courtesy = Courtesy::new(PATIENCE);
        loop {
            // The verdict on an expired tweet is final, so it should be that of a settled fit.
            self.backlog().await?;
            courtesy.give_way(self).await;
            let corpus = self.corpus().await?;
            self.matched_through(corpus.version).await?;
            let old = corpus.dated(Period { from: None, to: Some(cutoff) });
            let ids = Vec::from_iter(old.docs().take(EXPIRED_AT_ONCE).map(|doc| doc.id()));
            if ids.is_empty() {
                return Ok(());
            }
            let expired = self.store.expire_tweets(&ids, cutoff).await?;
            self.embeds.outdate();
            tracing::info!(expired, "expired old tweets");
        }
    }
}
