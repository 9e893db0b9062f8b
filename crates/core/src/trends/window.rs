//! The period that is looked at, and the time before it that says what to expect.

use chrono::TimeDelta;

use crate::audience::end_of;
use crate::corpus::Corpus;
use crate::records::{Period, Time};

const DEFAULT_LENGTH: TimeDelta = TimeDelta::days(1);

/// Two of each weekday.
const LEAST_HISTORY: TimeDelta = TimeDelta::days(14);

/// A long period is compared with this many like it.
const LEAST_SLOTS: i32 = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Window {
    from: Time,
    to: Time,
}

impl Window {
    /// An open end is that of the tweets so far, and an open start is a day before the end.
    pub fn new(period: Period, corpus: &Corpus, now: Time) -> Self {
        let to = end_of(period, corpus, now);
        let from = period.from.unwrap_or_else(|| earlier(to, DEFAULT_LENGTH));
        Self { from, to: to.max(from) }
    }

    pub fn period(self) -> Period {
        Period::between(self.from, self.to)
    }

    pub fn history(self) -> Period {
        Period::between(earlier(self.from, LEAST_HISTORY.max((self.to - self.from) * LEAST_SLOTS)), self.from)
    }

    /// The history is cut into slots as long as the period, numbered backwards.
    pub(super) fn slot(self, time: Time) -> i64 {
        (self.from - time - TimeDelta::microseconds(1)).num_milliseconds()
            / (self.to - self.from).num_milliseconds().max(1)
    }
}

/// Not before 1970, when there were no tweets: Postgres has fewer years than we do.
fn earlier(time: Time, by: TimeDelta) -> Time {
    time.checked_sub_signed(by).map_or(time, |earlier| earlier.max(Time::UNIX_EPOCH.min(time)))
}
