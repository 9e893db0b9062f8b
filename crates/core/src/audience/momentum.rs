//! How fast some tweets are coming, and from how few people.

use chrono::TimeDelta;

use serde::Serialize;
use utoipa::ToSchema;

use crate::corpus::AuthorKey;
use crate::records::{Period, Time};

/// One hour is too noisy for most articles, and half a day misses a breaking story.
const USUAL_MINUTES: i64 = 180;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, ToSchema)]
pub struct Pace {
    /// Over the last ten minutes if they hold ten tweets, else over the last hour if that does, else over the last three.
    /// They end at `to`, or else at the newest stored tweet.
    pub tweets_per_hour: f32,
    /// By how much that is above the three hours before them. Negative when it is falling.
    pub rising: f32,
}

/// A recent stretch of time, and the three hours before it.
#[derive(Clone, Copy)]
pub struct Stretch {
    pub recent: Period,
    pub earlier: Period,
    /// With fewer tweets it is too noisy, and the next longer one is taken.
    pub least_tweets: i64,
    /// How many times it goes into three hours.
    pub scale: i64,
}

impl Pace {
    /// The shortest first, when the time is `end`.
    pub fn stretches(end: Time) -> [Stretch; 3] {
        let ago = |minutes| end.checked_sub_signed(TimeDelta::minutes(minutes)).unwrap_or(Time::MIN_UTC);
        [(10, 10), (60, 10), (USUAL_MINUTES, 0)].map(|(minutes, least_tweets)| Stretch {
            recent: Period::between(ago(minutes), end),
            earlier: Period::between(ago(minutes + USUAL_MINUTES), ago(minutes)),
            least_tweets,
            scale: USUAL_MINUTES / minutes,
        })
    }

    pub fn of(times: &[Time], end: Time) -> Self {
        let count = |period: Period| times.iter().filter(|&&time| period.contains(time)).count() as i64;
        let telling =
            Self::stretches(end).into_iter().find(|stretch| count(stretch.recent) >= stretch.least_tweets);
        Self::new(
            telling.map_or([0; 2], |stretch| [count(stretch.earlier), stretch.scale * count(stretch.recent)]),
        )
    }

    /// From the earlier and the recent pace, in tweets in three hours.
    pub fn new([earlier, recent]: [i64; 2]) -> Self {
        let per_hour = |tweets: i64| tweets as f32 / (USUAL_MINUTES / 60) as f32;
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
