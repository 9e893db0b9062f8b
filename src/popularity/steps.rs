//! The steps of a timeline, as a request asks for them.

use chrono_tz::Tz;
use newsecho_core::corpus::Corpus;
use newsecho_core::records::{Buckets, Interval, Period, Time};
use serde::Deserialize;
use utoipa::IntoParams;

use crate::http::{PeriodParams, ZoneParam};
use crate::runtime::{Error, Result, codes};

#[derive(Debug, Clone, Copy, Default)]
pub struct TimelineRequest {
    pub period: Period,
    pub interval: Option<Interval>,
    pub zone: Tz,
}

impl TimelineRequest {
    /// The steps that the timelines of all a list's items share. `None` if the period has no dated tweet.
    pub fn buckets_for_lists(self, corpus: &Corpus) -> Result<Option<Buckets>> {
        corpus.dated(self.period).span().map(|(first, last)| self.buckets(first, last)).transpose()
    }

    pub fn buckets(self, first: Time, last: Time) -> Result<Buckets> {
        Buckets::covering(first, last, self.interval, self.zone)
            .map_err(|error| Error::new(codes::TOO_MANY_BUCKETS, error))
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct IntervalParam {
    /// The timeline's step. By default the shortest that gives at most about 400.
    #[param(inline)]
    interval: Option<Interval>,
}

impl IntervalParam {
    pub fn timeline(&self, period: &PeriodParams, zone: &ZoneParam) -> Result<TimelineRequest> {
        Ok(TimelineRequest { period: period.period(zone)?, interval: self.interval, zone: zone.zone()? })
    }
}
