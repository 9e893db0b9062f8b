//! When to match: at once, after a moment, or after a bulk upload.

use std::time::Duration;

use crate::runtime::Progress;
use crate::runtime::admission::BETWEEN_REQUESTS;

/// Uploads that never pause are matched in batches of this length.
const TRICKLE_WAIT_SECONDS: f64 = 0.25;

/// Work on a bulk upload is mostly redone when the rest of it arrives, so it waits, but no longer than this.
const BULK_WAIT_SECONDS: f64 = 15.0;

/// An upload is in bulk from this many tweets, and this many a second. No live feed is as fast.
const BULK_TWEETS: i64 = 2000;
const BULK_RATE: f64 = 10_000.0;

/// From this much work on, passes take a few shards each, so that workers and servers share it.
const HEAVY_TWEETS: i64 = 50_000;
const HEAVY_ARTICLES: i64 = 500;

/// A pass looks at every open article, however few tweets it has. So a feed is matched in ever larger batches
/// until passes take no more than a quarter of the time, or the rest between them has reached a second.
const REST_FACTOR: u32 = 3;
const LONGEST_REST: Duration = Duration::from_secs(1);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pace {
    Bulk,
    /// A smaller upload is running.
    Trickle,
    Calm,
}

impl Pace {
    pub fn of(progress: &Progress, uploading: bool) -> Self {
        // Another server may be the one that uploads.
        if !uploading && progress.quiet_seconds() >= BETWEEN_REQUESTS.as_secs_f64() {
            Self::Calm
        } else if progress.tweets_pending > BULK_TWEETS && progress.arrival_rate() > BULK_RATE {
            Self::Bulk
        } else {
            Self::Trickle
        }
    }

    pub fn should_wait(self, progress: &Progress) -> bool {
        match self {
            Self::Bulk => progress.lag_seconds() < BULK_WAIT_SECONDS,
            Self::Trickle => progress.lag_seconds() < TRICKLE_WAIT_SECONDS,
            Self::Calm => false,
        }
    }
}

pub fn is_heavy(progress: &Progress) -> bool {
    progress.tweets_pending > HEAVY_TWEETS || progress.articles_pending > HEAVY_ARTICLES
}

pub fn rest_after(pass: Duration) -> Duration {
    (REST_FACTOR * pass).min(LONGEST_REST)
}
