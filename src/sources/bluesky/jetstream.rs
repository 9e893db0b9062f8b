//! One connection to a Jetstream.

use std::time::{Duration, Instant};

use chrono::{TimeDelta, Utc};
use newsecho_core::formats::{Happening, JETSTREAM_COLLECTIONS, JetstreamEvent};
use newsecho_core::records::Time;
use serde::{Deserialize, Serialize};

use crate::runtime::outbound::error::FetchError;
use crate::runtime::outbound::fetch_jobs::Failure;
use crate::runtime::outbound::platforms::{Heard, Socket};
use crate::sources::batch::{Batch, IN_TRANSIT};
use crate::sources::collector::{Collector, Step, address};
use crate::sources::sql::Gap;

const CURSOR: &str = "jetstream";

const VERSION_2: &str = "network.bsky.jetstream.subscribeEvents";

const BATCH_TIME: Duration = Duration::from_millis(500);
const BATCH_BYTES: usize = 8 << 20;

/// The network is never quiet for this long. Pings do not count, as a Jetstream that has lost its relay still sends them.
const SILENCE: Duration = Duration::from_secs(20);

const AFTER_CLOSE: Duration = Duration::from_millis(250);

/// A replay starts with the event at the cursor. Another Jetstream may have seen that one this much later.
const REPLAY_SLACK: TimeDelta = TimeDelta::seconds(5);

/// A cursor in the future would skip to the live end after the next cut.
const MOST_AHEAD: TimeDelta = TimeDelta::hours(1);

/// Of the last event that was read.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Position {
    seq: Option<i64>,
    time: Option<Time>,
}

/// What one connection has read.
struct Reading {
    resumed_at: Option<Time>,
    position: Position,
    has_events: bool,
    batch: Batch,
}

impl Collector {
    pub(super) async fn listen_to_jetstream(&self) -> Step {
        let position: Position = self.cursor(CURSOR).await?;
        let mut socket = match self.connect_to_jetstream(position).await {
            // `CursorTooOld`. A time is never refused: the replay then starts as early as it can.
            Err(FetchError::Status { status: 400, .. }) if position.seq.is_some() => {
                self.connect_to_jetstream(Position { seq: None, ..position }).await
            }
            connected => connected,
        }
        .map_err(|error| Failure { is_transient: true, ..error.into() })?;
        let mut reading =
            Reading { resumed_at: position.time, position, has_events: false, batch: Batch::default() };
        let mut heard_at = Instant::now();
        loop {
            let (started, mut bytes, mut is_open) = (Instant::now(), 0, true);
            while is_open && bytes < BATCH_BYTES && started.elapsed() < BATCH_TIME {
                match socket.hear(BATCH_TIME.saturating_sub(started.elapsed())).await {
                    Heard::Text(frame) => {
                        bytes += frame.len();
                        reading.take(&frame);
                    }
                    Heard::Closed => is_open = false,
                    Heard::SignOfLife | Heard::Nothing => {}
                }
            }
            if bytes > 0 {
                reading.batch.move_cursor(CURSOR, &reading.position);
                self.save(std::mem::take(&mut reading.batch)).await?;
                heard_at = Instant::now();
            }
            match (is_open, reading.has_events) {
                (false, true) => return Ok(AFTER_CLOSE),
                (false, false) => {
                    return Err(Failure::transient("the Jetstream hung up before it sent an event"));
                }
                _ if heard_at.elapsed() > SILENCE => {
                    return Err(Failure::transient("the Jetstream has gone silent"));
                }
                _ => {}
            }
        }
    }

    async fn connect_to_jetstream(&self, Position { seq, time }: Position) -> Result<Socket, FetchError> {
        let is_version_2 = self.url.path().ends_with(VERSION_2);
        let filter = if is_version_2 { "collections" } else { "wantedCollections" };
        let cursor = seq
            .filter(|_| is_version_2)
            .or(time.map(|time| time.timestamp_micros()))
            .map(|cursor| cursor.to_string());
        let parameters = JETSTREAM_COLLECTIONS.map(|collection| (filter, collection)).into_iter();
        let url = address(
            &self.url,
            self.url.path(),
            parameters.chain(cursor.as_deref().map(|cursor| ("cursor", cursor))),
        );
        self.sources.fetcher.socket(&url, None).await
    }
}

impl Reading {
    fn take(&mut self, frame: &str) {
        let (batch, now) = (&mut self.batch, Utc::now());
        let Some(JetstreamEvent { seq, time, happening }) = JetstreamEvent::read(frame) else {
            batch.skipped += i64::from(!frame.contains("#info"));
            return;
        };
        let is_credible = time < now + MOST_AHEAD && time > Time::UNIX_EPOCH;
        if is_credible {
            if let Some(from) = self.resumed_at.filter(|&from| !self.has_events && time > from + REPLAY_SLACK)
            {
                batch.gap = Some(Gap { platform: "bluesky".into(), from, to: time });
            }
            self.position = Position { seq, time: self.position.time.max(Some(time)) };
            (self.has_events, batch.through) = (true, self.position.time);
        }
        let seen = if is_credible { time.min(now) } else { now };
        match happening {
            Happening::Posted(post) => batch.add(*post, seen - IN_TRANSIT, seen),
            Happening::Deleted(id) => batch.delete(id),
            // All else can be done twice.
            Happening::Liked(_) if Some(time) <= self.resumed_at => {}
            Happening::Liked(id) => *batch.likes.entry(id.to_string()).or_default() += 1,
            Happening::Left(did) => batch.delete_account(did),
            Happening::OptedOut(did) => batch.opted_out.push(did),
            Happening::Unreadable => batch.skipped += 1,
            Happening::Other => {}
        }
    }
}
