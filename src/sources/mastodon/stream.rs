//! An instance's stream, which brings edits and deletions at once. It has no replay: paging fills in what it misses.

use std::time::{Duration, Instant};

use chrono::Utc;
use serde::Deserialize;
use serde_json::{Value, json};
use url::Url;

use super::number;
use crate::runtime::outbound::fetch_jobs::Failure;
use crate::runtime::outbound::platforms::Heard;
use crate::sources::collector::{Collector, Step, address};

const BATCH_TIME: Duration = Duration::from_secs(1);
const BATCH_STATUSES: usize = 500;

/// The server pings every 30 seconds.
const SILENCE: Duration = Duration::from_secs(70);

#[derive(Deserialize)]
struct Event {
    event: String,
    /// A status as JSON, or a deleted one's number.
    #[serde(default)]
    payload: Value,
}

impl Collector {
    pub(super) async fn listen_to_instance(&self) -> Step {
        let fetcher = &self.sources.fetcher;
        // Large instances stream from another host.
        let instance = fetcher
            .json::<Value>(&address(&self.url, "/api/v2/instance", []), self.token())
            .await
            .unwrap_or_default();
        let named =
            instance["configuration"]["urls"]["streaming"].as_str().and_then(|url| Url::parse(url).ok());
        let mut socket = fetcher
            .socket(&address(named.as_ref().unwrap_or(&self.url), "/api/v1/streaming", []), self.token())
            .await?;
        if self.settings.hashtags.is_empty() {
            socket.send(json!({"type": "subscribe", "stream": "public"}).to_string()).await?;
        }
        for tag in &self.settings.hashtags {
            socket.send(json!({"type": "subscribe", "stream": "hashtag", "tag": tag}).to_string()).await?;
        }
        let mut heard_at = Instant::now();
        loop {
            let (started, mut statuses, mut deleted, mut is_open) =
                (Instant::now(), Vec::new(), Vec::new(), true);
            while is_open && statuses.len() < BATCH_STATUSES && started.elapsed() < BATCH_TIME {
                match socket.hear(BATCH_TIME.saturating_sub(started.elapsed())).await {
                    Heard::Nothing => break,
                    Heard::Closed => is_open = false,
                    Heard::SignOfLife => {}
                    Heard::Text(frame) => match serde_json::from_str::<Event>(&frame) {
                        Ok(Event { event, payload }) if event == "delete" => deleted.extend(number(&payload)),
                        Ok(Event { event, payload: Value::String(status) }) if event.ends_with("update") => {
                            statuses.push(serde_json::from_str(&status).unwrap_or_default());
                        }
                        _ => {}
                    },
                }
                heard_at = Instant::now();
            }
            if statuses.len() + deleted.len() > 0 {
                self.save(self.batch_of(&statuses, &deleted, Utc::now()).await?).await?;
            }
            if !is_open {
                return Err(Failure::transient("the instance hung up"));
            }
            if heard_at.elapsed() > SILENCE {
                return Err(Failure::transient("it has gone silent"));
            }
        }
    }
}
