//! A time taken apart, before its zone and the order of its day and month are settled.

use chrono::{NaiveDate, NaiveDateTime, NaiveTime, TimeDelta};
use chrono_tz::Tz;

use crate::formats::options::DateOrder;

/// Reads as the end of a sentence that starts with the value.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum TimeError {
    #[error("is not a time: write it as in 2024-03-25T21:05:00Z or 2024-03-25")]
    Unreadable,
    #[error("could have the day or the month first: write it as in 2024-03-25")]
    Ambiguous,
    #[error("does not have day and month in the order of the other dates: correct it, or set `date_order`")]
    OtherOrder,
    #[error(
        "names a zone that is unknown or has several meanings: write an offset such as +03:00, or set `tz`"
    )]
    UnknownZone,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Zone {
    Offset(TimeDelta),
    Named(Tz),
    Unknown,
    Absent,
}

#[derive(Debug, Clone, Copy)]
pub struct Written {
    /// The date if the day comes first, and if the month does. At least one exists.
    pub(super) readings: [Option<NaiveDate>; 2],
    pub(super) clock: NaiveTime,
    pub has_seconds: bool,
    pub zone: Zone,
}

impl Written {
    pub(super) fn exact(local: NaiveDateTime, zone: Zone) -> Self {
        Self { readings: [Some(local.date()); 2], clock: local.time(), has_seconds: true, zone }
    }

    pub fn is_ambiguous(&self) -> bool {
        matches!(self.readings, [Some(one), Some(other)] if one != other)
    }

    /// The order that this date proves, as 25/03/2024 does.
    pub fn only_order(&self) -> Option<DateOrder> {
        match self.readings {
            [Some(_), None] => Some(DateOrder::Dmy),
            [None, Some(_)] => Some(DateOrder::Mdy),
            _ => None,
        }
    }

    pub(super) fn local(&self, order: Option<DateOrder>) -> Result<NaiveDateTime, TimeError> {
        let [day_first, month_first] = self.readings;
        let date = match order {
            Some(DateOrder::Dmy) => day_first,
            Some(DateOrder::Mdy) => month_first,
            None if self.is_ambiguous() => return Err(TimeError::Ambiguous),
            None => day_first.or(month_first),
        };
        Ok(date.ok_or(TimeError::OtherOrder)?.and_time(self.clock))
    }
}
