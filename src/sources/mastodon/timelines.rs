//! Paging forward through the public timeline, or those of hashtags.

use std::time::Duration;

use chrono::{TimeDelta, Utc};
use newsecho_core::records::Time;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::number;
use crate::runtime::outbound::error::FetchError;
use crate::runtime::outbound::fetch_jobs::Failure;
use crate::sources::collector::{Collector, Step, address};

const PAGE: usize = 40;

const NO_INSTANCE: &str = "no Mastodon instance answers at this address: check `url`";

/// An instance allows 300 requests in five minutes. These leave a third of them for the checks.
const EACH_TIMELINE: Duration = Duration::from_secs(3);
const BETWEEN_PAGES: Duration = Duration::from_millis(1500);

/// The first page of a quiet timeline may reach back any time.
const FIRST_PAGE: TimeDelta = TimeDelta::days(3650);

#[derive(Default, Serialize, Deserialize)]
struct Position {
    newest: Option<String>,
    /// When the timeline was last read to its end.
    finished_at: Option<Time>,
}

impl Collector {
    pub(super) async fn read_timelines(&self) -> Step {
        let tags = self.settings.hashtags.iter().map(|tag| format!("tag/{tag}"));
        let timelines =
            Vec::from_iter(tags.chain(self.settings.hashtags.is_empty().then(|| "public".into())));
        let mut is_behind = false;
        for timeline in &timelines {
            is_behind |= self.read_page(timeline).await?;
        }
        Ok(timelines.len() as u32 * if is_behind { BETWEEN_PAGES } else { EACH_TIMELINE })
    }

    /// Says whether more may be waiting.
    async fn read_page(&self, timeline: &str) -> Result<bool, Failure> {
        let (mut position, asked_at): (Position, _) = (self.cursor(timeline).await?, Utc::now());
        // Unlike `since_id`, `min_id` gives the statuses that come right after it.
        let (limit, after) = (PAGE.to_string(), position.newest.clone());
        let parameters = [("limit", &*limit)].into_iter().chain(after.as_deref().map(|id| ("min_id", id)));
        let url = address(&self.url, &format!("/api/v1/timelines/{timeline}"), parameters);
        let statuses: Vec<Value> = match self.sources.fetcher.json(&url, self.token()).await {
            Err(FetchError::Status { status: 404, .. }) if timeline == "public" => {
                return Err(Failure::transient(NO_INSTANCE));
            }
            // Nobody has used the hashtag yet, unless the address is wrong.
            Err(FetchError::Status { status: 404, .. }) => {
                if position.finished_at.is_none() {
                    let about = address(&self.url, "/api/v1/instance", []);
                    self.sources
                        .fetcher
                        .json::<Value>(&about, self.token())
                        .await
                        .map_err(|_| Failure::transient(NO_INSTANCE))?;
                }
                Vec::new()
            }
            Err(FetchError::Status { status: 401 | 403 | 422, .. }) => {
                return Err(Failure::lasting(
                    "the instance shows this timeline only to its users: give a valid `token`",
                ));
            }
            statuses => statuses?,
        };
        let mut batch =
            self.batch_of(&statuses, &[], position.finished_at.unwrap_or(asked_at - FIRST_PAGE)).await?;
        let numbers = statuses.iter().filter_map(|status| number(&status["id"])).chain(after.clone());
        position.newest = numbers.max_by_key(|number| (number.len(), number.clone()));
        let is_behind = statuses.len() >= PAGE && after.is_some();
        position.finished_at = if is_behind { position.finished_at } else { Some(asked_at) };
        batch.through = position.finished_at;
        batch.move_cursor(timeline, &position);
        self.save(batch).await?;
        Ok(is_behind)
    }
}
