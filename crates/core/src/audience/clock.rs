//! Time as the tweets tell it, so that an archive reads as a live stream would have.

use chrono::TimeDelta;

use crate::corpus::Corpus;
use crate::records::{Period, Time};

/// The end of `period`, if it has passed. Else the moment after the newest tweet before it, or before `now`.
pub fn end_of(period: Period, corpus: &Corpus, now: Time) -> Time {
    period.to.filter(|&to| to <= now).unwrap_or_else(|| {
        let limit = period.to.unwrap_or(now);
        let so_far = corpus.dated(Period { from: None, to: Some(limit) }).span();
        so_far.map_or(limit, |(_, newest)| limit.min(newest + TimeDelta::seconds(1)))
    })
}
