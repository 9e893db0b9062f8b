//! Time as the tweets tell it, so that an archive reads as a live stream would have.

use chrono::TimeDelta;

use crate::corpus::{Corpus, Pool};
use crate::records::{Period, Time};

/// The times of the first and the last of some dated tweets.
pub fn span(tweets: &Pool) -> Option<(Time, Time)> {
    let times = tweets.ends().filter_map(|doc| doc.time());
    times.clone().min().zip(times.max())
}

/// The end of `period`, if it has passed. Else the moment after the newest tweet before it, or before `now`.
pub fn end_of(period: Period, corpus: &Corpus, now: Time) -> Time {
    period.to.filter(|&to| to <= now).unwrap_or_else(|| {
        let limit = period.to.unwrap_or(now);
        let so_far = span(&corpus.dated(Period { from: None, to: Some(limit) }));
        so_far.map_or(limit, |(_, newest)| limit.min(newest + TimeDelta::seconds(1)))
    })
}
