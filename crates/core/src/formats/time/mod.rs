//! Times as people and programs write them.
//!
//! The crates for this, dateparser and dtparse, know no Turkish months, and guess where day and month could be swapped.

mod number;
mod spelled;
mod words;
mod written;

use chrono::{DateTime, Datelike, NaiveDateTime, TimeDelta, TimeZone, Timelike};
use chrono_tz::Tz;

use self::written::Zone;
pub use self::written::{TimeError, Written};
use super::options::DateOrder;
use crate::records::Time;

/// What is known besides the text.
#[derive(Debug, Clone, Copy, Default)]
pub struct Setting {
    pub order: Option<DateOrder>,
    pub zone: Option<Tz>,
    /// The same moment from another source, such as a tweet's id.
    pub near: Option<Time>,
}

/// Longer than any spelling of a time.
const MAX_BYTES: usize = 120;

impl Written {
    pub fn parse(text: &str) -> Option<Self> {
        Some(text)
            .filter(|text| text.len() <= MAX_BYTES)
            .and_then(|text| number::number(text).or_else(|| spelled::spelled(text)))
    }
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
    let near =
        setting.near.and_then(|near| if written.has_seconds { Some(near) } else { near.with_second(0) });
    let shown = near.and_then(|near| offset_between(local, near));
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
