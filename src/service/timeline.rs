//! An article's tweets over time, beside all tweets, so that a gap in collection does not look like silence.

use chrono::TimeDelta;
use chrono_tz::Tz;
use serde::Serialize;
use utoipa::ToSchema;

use super::{Error, Result, codes};
use crate::audience::span;
use crate::corpus::Corpus;
use crate::records::{Buckets, Interval, Period, Time};
use crate::store::Tally;

#[derive(Debug, Clone, Copy, Default)]
pub struct TimelineRequest {
    pub period: Period,
    pub interval: Option<Interval>,
    pub zone: Tz,
}

impl TimelineRequest {
    /// The steps that the timelines of all a list's items share. `None` if the period has no dated tweet.
    pub(super) fn buckets_for_lists(self, corpus: &Corpus) -> Result<Option<Buckets>> {
        span(&corpus.dated(self.period)).map(|(first, last)| self.buckets(first, last)).transpose()
    }

    fn buckets(self, first: Time, last: Time) -> Result<Buckets> {
        Buckets::covering(first, last, self.interval, self.zone)
            .map_err(|error| Error::new(codes::TOO_MANY_BUCKETS, error))
    }
}

#[derive(Serialize, ToSchema)]
pub struct TimelineStep {
    #[schema(value_type = String, format = DateTime)]
    pub start: Time,
    pub linked: usize,
    pub related: usize,
    pub total: usize,
    /// Every stored tweet of that time, on any subject.
    pub all_tweets: usize,
}

/// An end that the request leaves open lies at the article's first or last tweet, or at that of its window.
pub(super) fn timeline(
    request: TimelineRequest,
    tallies: &[&Tally],
    window: Period,
    corpus: &Corpus,
) -> Result<(Option<Interval>, Vec<TimelineStep>)> {
    let TimelineRequest { period, interval, .. } = request;
    let collected =
        if window.from.is_some() && window.to.is_some() { corpus.dated(window) } else { Default::default() };
    let ends = span(&collected).into_iter().flat_map(<[Time; 2]>::from);
    let times = tallies.iter().filter_map(|tally| tally.time).chain(ends);
    let first = period.from.or_else(|| times.clone().min());
    let last = period.to.map(|to| to - TimeDelta::microseconds(1)).or_else(|| times.max());
    let Some((first, last)) = first.zip(last).filter(|(first, last)| first <= last) else {
        return Ok((interval, Vec::new()));
    };

    let buckets = request.buckets(first, last)?;
    let empty_step = |(&start, bucket): (&Time, Period)| {
        let all_tweets = corpus.dated(bucket.within(period)).len();
        TimelineStep { start, linked: 0, related: 0, total: 0, all_tweets }
    };
    let mut steps: Vec<_> = buckets.starts().iter().zip(buckets.periods()).map(empty_step).collect();
    for tally in tallies {
        if let Some(at) = tally.time.and_then(|time| buckets.position(time)) {
            *(if tally.linked { &mut steps[at].linked } else { &mut steps[at].related }) += 1;
            steps[at].total += 1;
        }
    }
    Ok((Some(buckets.interval), steps))
}
