//! Some tweets over time.

use std::collections::BTreeMap;

use chrono_tz::Tz;
use serde::Serialize;
use utoipa::ToSchema;

use crate::records::{Buckets, Interval, Time};

#[derive(Debug, Default, Serialize, ToSchema)]
pub struct Timeline {
    /// The length of the timeline's steps. Null when no tweet has a time.
    pub interval: Option<Interval>,
    /// Steps with no tweet are left out.
    pub timeline: Vec<Step>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Step {
    #[schema(value_type = String, format = DateTime)]
    pub start: Time,
    pub tweets: usize,
}

impl Timeline {
    /// In the steps that suit these tweets, so that a story of two days has a shape in an archive of years.
    pub fn fitted(times: impl Iterator<Item = Time> + Clone, zone: Tz) -> Self {
        let span = times.clone().min().zip(times.clone().max());
        Self::of(
            times,
            span.and_then(|(first, last)| Buckets::covering(first, last, None, zone).ok()).as_ref(),
        )
    }

    pub fn of(times: impl Iterator<Item = Time>, buckets: Option<&Buckets>) -> Self {
        let Some(buckets) = buckets else { return Self::default() };
        let mut counts = BTreeMap::new();
        times.filter_map(|time| buckets.position(time)).for_each(|at| *counts.entry(at).or_default() += 1);
        let steps = counts.into_iter().map(|(at, tweets)| Step { start: buckets.starts()[at], tweets });
        Self { interval: Some(buckets.interval), timeline: steps.collect() }
    }
}
