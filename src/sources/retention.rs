//! Dropping the collected posts that count for nothing. Late articles, term statistics and trends need them only for a while.

use std::time::Duration;

use chrono::{TimeDelta, Utc};
use newsecho_core::records::Period;

use super::{Sources, sql};
use crate::runtime::Result;
use crate::tweets;

/// Of all of Bluesky, some 30,000 posts.
const DROPPED_AT_ONCE: TimeDelta = TimeDelta::minutes(5);

impl Sources {
    pub(super) async fn drop_old_posts(&self, keep: Duration) -> Result<()> {
        let cutoff = TimeDelta::from_std(keep).ok().and_then(|keep| Utc::now().checked_sub_signed(keep));
        let Some((mut from, cutoff)) = sql::dropped_through(&self.db).await?.zip(cutoff) else {
            return Ok(());
        };
        while from < cutoff {
            // Only a post that has been matched is known to count for nothing.
            let corpus = self.tweets.corpus().await?;
            self.changes.matched_through(corpus.version).await?;
            let Some((first, _)) = corpus.dated(Period::between(from, cutoff)).span() else { break };
            let to = cutoff.min(first + DROPPED_AT_ONCE);
            let ids = Vec::from_iter(corpus.dated(Period::between(from, to)).docs().map(|doc| doc.id()));
            let dropped = tweets::sql::drop_uncounted(&self.db, &ids, to).await?;
            sql::forget_statuses(&self.db, &Vec::from_iter(dropped.iter().map(String::as_str))).await?;
            self.tweets.announce_removal();
            from = to;
        }
        Ok(())
    }
}
