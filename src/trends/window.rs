//! The period that is looked at, and the time before it that says what to expect.

use chrono::TimeDelta;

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
    /// An open end is just after the newest tweet that is not dated after `now`. An open start is a day earlier.
    pub fn new(period: Period, corpus: &Corpus, now: Time) -> Self {
        let after_newest = || {
            let past = corpus.dated(Period { from: None, to: Some(now) });
            let newest =
                past.slices.iter().filter_map(|slice| slice.segment.doc(slice.range.end - 1).time()).max();
            newest.map_or(now, |newest| newest + TimeDelta::seconds(1))
        };
        let to = period.to.unwrap_or_else(after_newest);
        let from = period.from.unwrap_or_else(|| earlier(to, DEFAULT_LENGTH));
        Self { from, to: to.max(from) }
    }

    pub fn period(self) -> Period {
        Period::between(self.from, self.to)
    }

    pub fn history(self) -> Period {
        Period::between(earlier(self.from, LEAST_HISTORY.max((self.to - self.from) * LEAST_SLOTS)), self.from)
    }

    pub fn with_history(self) -> Period {
        Period { to: Some(self.to), ..self.history() }
    }

    /// The history is cut into slots as long as the period, numbered backwards.
    pub(super) fn slot(self, time: Time) -> i64 {
        (self.from - time - TimeDelta::microseconds(1)).num_milliseconds()
            / (self.to - self.from).num_milliseconds().max(1)
    }
}

fn earlier(time: Time, by: TimeDelta) -> Time {
    time.checked_sub_signed(by).unwrap_or(Time::MIN_UTC)
}
