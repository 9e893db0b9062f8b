//! When to match, and when to refit.
//!
//! A matcher is refitted when its evidence has changed by a fixed ratio, so the work over an article's life is
//! linear in its tweets, and one more tweet refits nothing.

use newsecho_core::matching::second_stage::history_of;

use super::judge::Delta;
use crate::counting::models::Models;
use crate::counting::sql::Counts;
use crate::runtime::Progress;
use crate::runtime::admission::BETWEEN_REQUESTS;

/// A steady trickle is matched in batches of this length.
const TRICKLE_WAIT_SECONDS: f64 = 0.25;

/// Work on a bulk upload is mostly redone when the rest of it arrives, so it waits, but no longer than this.
const BULK_WAIT_SECONDS: f64 = 15.0;

const BULK_TWEETS: i64 = 2000;

const BULK_ARTICLES: i64 = 200;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pace {
    /// Uploads are running.
    Busy,
    Calm,
}

impl Pace {
    pub fn of(progress: &Progress, uploading: bool) -> Self {
        // Another server may be the one that uploads.
        if uploading || progress.quiet_seconds() < BETWEEN_REQUESTS.as_secs_f64() {
            Self::Busy
        } else {
            Self::Calm
        }
    }

    pub fn should_wait(self, progress: &Progress) -> bool {
        let is_bulk = progress.tweets_pending > BULK_TWEETS || progress.articles_pending > BULK_ARTICLES;
        self == Self::Busy
            && progress.lag_seconds() < if is_bulk { BULK_WAIT_SECONDS } else { TRICKLE_WAIT_SECONDS }
    }

    pub fn refits(self, models: &Models, delta: &Delta, counts: Counts) -> bool {
        let (pool_ratio, total_ratio, history_ratio) = match self {
            Self::Busy => (1.0, 1.0, f64::INFINITY),
            Self::Calm => (0.03, 0.1, 0.1),
        };
        let moved = |then: usize, now: usize, ratio: f64| now.abs_diff(then) as f64 > ratio * then as f64;
        let (corpus, window) = (&delta.corpus, models.criteria.window);
        // A window that loses tweets to expiry holds no new evidence.
        let is_expiring = delta.removals.expired_through.is_some_and(|through| window.from <= Some(through));
        let has_other_window = || models.window.period(|| models.criteria.linked_at(corpus)) != window;
        let pool_size = corpus.pool_size(window).max(if is_expiring { models.pool_size } else { 0 });
        let history_size = history_of(corpus, window).len().max(models.history_size);
        moved(models.total, (counts.linked + counts.related) as usize, total_ratio)
            || moved(models.pool_size, pool_size, pool_ratio)
            || moved(models.history_size, history_size, history_ratio)
            || (self == Self::Calm && !(is_expiring && window.from.is_some()) && has_other_window())
    }
}
