//! An article's tweets over time, beside all tweets, so that a gap in collection does not look like silence.

use std::sync::Arc;

use chrono::TimeDelta;
use newsecho_core::corpus::Corpus;
use newsecho_core::records::{Buckets, Interval, Period, Time};
use serde::Serialize;
use utoipa::ToSchema;

use super::Popularity;
use super::sql::{self, ExpiredVolume, Tallies};
use super::steps::TimelineRequest;
use crate::runtime::{Error, Result};

#[derive(Serialize, ToSchema)]
pub struct TimelineStep {
    #[schema(value_type = String, format = DateTime)]
    pub start: Time,
    pub linked: usize,
    pub related: usize,
    pub total: usize,
    /// Every stored or expired tweet of that time, on any subject.
    pub all_tweets: usize,
}

impl Popularity {
    /// An end that the request leaves open lies at the article's first or last tweet, or at that of its window.
    /// `expired` is of that window.
    pub async fn timeline(
        &self,
        request: TimelineRequest,
        tallies: Arc<Tallies>,
        (window, expired): (Period, ExpiredVolume),
        corpus: Arc<Corpus>,
    ) -> Result<(Option<Interval>, Vec<TimelineStep>)> {
        let period = request.period;
        let count = move || {
            let is_bounded = window.from.is_some() && window.to.is_some();
            let stored = corpus.dated(window).span().into_iter().flat_map(<[Time; 2]>::from);
            let ends = stored.chain(expired.first).chain(expired.last).filter(|_| is_bounded);
            let times = tallies.tweets.iter().filter_map(|tally| Some((tally.time?, tally.linked)));
            let times = times.filter(|&(time, _)| period.contains(time));
            let all = times.clone().map(|(time, _)| time).chain(ends);
            let first = period.from.or_else(|| all.clone().min());
            let last = period.to.map(|to| to - TimeDelta::microseconds(1)).or_else(|| all.max());
            let ends = first.zip(last).filter(|(first, last)| first <= last);
            let buckets = ends.map(|(first, last)| request.buckets(first, last)).transpose()?;
            Ok::<_, Error>(buckets.map(|buckets| (steps(&buckets, times, period, &corpus), buckets)))
        };
        let Some((mut steps, buckets)) = self.admission.compute(count).await?? else {
            return Ok((request.interval, Vec::new()));
        };
        let covered = Period {
            from: buckets.starts().first().copied(),
            to: buckets.periods().last().and_then(|last| last.to),
        };
        for (at, tweets) in sql::expired_by_step(&self.db, covered.within(period), buckets.starts()).await? {
            steps[at as usize].all_tweets += tweets as usize;
        }
        Ok((Some(buckets.interval), steps))
    }
}

/// `tweets` gives the time of each, and whether it is linked.
fn steps(
    buckets: &Buckets,
    tweets: impl Iterator<Item = (Time, bool)>,
    period: Period,
    corpus: &Corpus,
) -> Vec<TimelineStep> {
    let empty_step = |(&start, bucket): (&Time, Period)| {
        let all_tweets = corpus.dated(bucket.within(period)).len();
        TimelineStep { start, linked: 0, related: 0, total: 0, all_tweets }
    };
    let mut steps: Vec<_> = buckets.starts().iter().zip(buckets.periods()).map(empty_step).collect();
    for (at, linked) in tweets.filter_map(|(time, linked)| Some((buckets.position(time)?, linked))) {
        *(if linked { &mut steps[at].linked } else { &mut steps[at].related }) += 1;
        steps[at].total += 1;
    }
    steps
}
