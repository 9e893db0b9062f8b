//! How fast some tweets are coming, and from how few people.

use chrono::TimeDelta;

use serde::Serialize;
use utoipa::ToSchema;

use crate::corpus::AuthorKey;
use crate::records::{Period, Time};

/// One hour is too noisy for most articles, and half a day misses a breaking story.
const PACE_HOURS: i64 = 3;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, ToSchema)]
pub struct Pace {
    /// Over the three hours before `to`, or else before the newest stored tweet.
    pub tweets_per_hour: f32,
    /// By how much that is above the three hours before them. Negative when it is falling.
    pub rising: f32,
}

impl Pace {
    /// The earlier and the recent span, when the time is `end`.
    pub fn spans(end: Time) -> [Period; 2] {
        let ago = |spans: i64| {
            end.checked_sub_signed(TimeDelta::hours(spans * PACE_HOURS)).unwrap_or(Time::MIN_UTC)
        };
        [Period::between(ago(2), ago(1)), Period::between(ago(1), end)]
    }

    /// From the number of tweets in each span.
    pub fn new([earlier, recent]: [i64; 2]) -> Self {
        let per_hour = |tweets: i64| tweets as f32 / PACE_HOURS as f32;
        Self { tweets_per_hour: per_hour(recent), rising: per_hour(recent - earlier) }
    }
}

/// The most that fall within any sixty minutes.
pub fn peak_per_hour(mut times: Vec<Time>) -> usize {
    times.sort_unstable();
    let (mut first, mut peak) = (0, 0);
    for (last, time) in times.iter().enumerate() {
        // The window only ever grows, so it is moved along by one when it has become too long.
        if time.timestamp() - times[first].timestamp() >= 3600 {
            first += 1;
        }
        peak = last + 1 - first;
    }
    peak
}

/// From one author for each tweet: 0 if all differ, 1 if all are the same, and `None` for fewer than two.
///
/// The inverse of Herfindahl's index is how many equally busy authors would be as concentrated. This is how far
/// that falls short of one for each tweet.
pub fn concentration(authors: impl Iterator<Item = AuthorKey>) -> Option<f32> {
    let mut authors: Vec<_> = authors.collect();
    authors.sort_unstable();
    let (tweets, each) = (authors.len() as f64, authors.chunk_by(PartialEq::eq));
    let effective_authors = tweets * tweets / each.map(|own| (own.len() as f64).powi(2)).sum::<f64>();
    (tweets > 1.0).then(|| ((tweets - effective_authors) / (tweets - 1.0)) as f32)
}
