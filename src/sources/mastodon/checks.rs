//! Asking again for the statuses that count. A timeline does not tell of deletions, edits or accounts that have left.

use std::time::Duration;

use chrono::{TimeDelta, Utc};
use serde_json::Value;

use super::number;
use crate::runtime::outbound::error::FetchError;
use crate::runtime::outbound::fetch_jobs::Failure;
use crate::sources::collector::{Collector, Step, address};
use crate::sources::sql;

const EVERY: Duration = Duration::from_secs(4);

/// The most that `GET /api/v1/statuses` takes.
const AT_ONCE: usize = 20;

const LOOKED_AFTER: TimeDelta = TimeDelta::days(8);

impl Collector {
    pub(super) async fn check_statuses(&self) -> Step {
        let (db, now) = (&self.sources.db, Utc::now());
        let mut asked = sql::statuses_to_check(db, self.turn.source, now - LOOKED_AFTER, AT_ONCE).await?;
        if asked.is_empty() {
            return Ok(EVERY);
        }
        let url =
            address(&self.url, "/api/v1/statuses", asked.iter().map(|number| ("id[]", number.as_str())));
        let statuses: Vec<Value> = match self.sources.fetcher.json(&url, self.token()).await {
            Err(FetchError::Status { status: 404, .. }) => {
                return Err(Failure::lasting("it needs Mastodon 4.3 or later"));
            }
            statuses => statuses?,
        };
        asked.retain(|own| {
            !statuses
                .iter()
                .any(|status| number(&status["id"]).as_ref() == Some(own) && status["visibility"] == "public")
        });
        let mut batch = self.batch_of(&statuses, &asked, now).await?;
        batch.is_second_look = true;
        self.save(batch).await?;
        Ok(EVERY)
    }
}
