//! Times as people and programs write them.

mod number;
mod spelled;
mod words;
mod written;

use chrono::{DateTime, Datelike, NaiveDateTime, TimeDelta, TimeZone};
use chrono_tz::Tz;

pub use self::written::Written;
use self::written::Zone;
use super::options::DateOrder;
use crate::records::Time;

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

/// What is known besides the text.
#[derive(Debug, Clone, Copy, Default)]
pub struct Setting {
    pub order: Option<DateOrder>,
    pub zone: Option<Tz>,
    /// The same moment from another source, such as a tweet's id.
    pub near: Option<Time>,
}

/// Reads any spelling that has one meaning. A time with no zone is in UTC, and a date alone is its midnight.
pub fn parse_time(text: &str) -> Result<Time, TimeError> {
    read(text.trim(), Setting::default())
}

pub fn read(text: &str, setting: Setting) -> Result<Time, TimeError> {
    let time = match DateTime::parse_from_rfc3339(text) {
        Ok(time) => time.to_utc(),
        Err(_) => place(&Written::parse(text).ok_or(TimeError::Unreadable)?, setting)?,
    };
    (1..=9999).contains(&time.year()).then_some(time).ok_or(TimeError::Unreadable)
}

fn place(written: &Written, setting: Setting) -> Result<Time, TimeError> {
    let local = written.local(setting.order)?;
    let shown = setting.near.filter(|_| written.has_seconds).and_then(|near| offset_between(local, near));
    match (written.zone, setting.zone, shown) {
        (Zone::Offset(offset), ..) | (Zone::Absent | Zone::Unknown, None, Some(offset)) => {
            Ok((local - offset).and_utc())
        }
        (Zone::Named(zone), ..) | (_, Some(zone), _) => {
            // An hour that the clocks skip is read with the offset from before they did.
            let hour = TimeDelta::hours(1);
            let before = || Some(zone.from_local_datetime(&(local - hour)).earliest()? + hour);
            let time = zone.from_local_datetime(&local).earliest().or_else(before);
            time.map(|time| time.to_utc()).ok_or(TimeError::Unreadable)
        }
        (Zone::Absent, None, None) => Ok(local.and_utc()),
        (Zone::Unknown, None, None) => Err(TimeError::UnknownZone),
    }
}

/// The zone's offset, if `local` is `moment` in some zone: all of them lie whole quarters of an hour from UTC.
fn offset_between(local: NaiveDateTime, moment: Time) -> Option<TimeDelta> {
    const QUARTER: i64 = 15 * 60;
    let seconds = local.and_utc().timestamp() - moment.timestamp();
    let quarters = (seconds + QUARTER / 2).div_euclid(QUARTER);
    ((seconds - quarters * QUARTER).abs() <= 1 && (-48..=56).contains(&quarters))
        .then(|| TimeDelta::seconds(quarters * QUARTER))
}
