//! Times that are written as one number.

use chrono::{DateTime, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, Utc};

use super::written::{Written, Zone};
use crate::formats::cell::is_digits;

/// A Unix time in any unit, a spreadsheet's day number, or ISO 8601 without its separators.
pub fn number(text: &str) -> Option<Written> {
    let utc = Zone::Offset(TimeDelta::zero());
    let (whole, fraction) = text.split_once(['.', ',']).unwrap_or((text, "0"));
    if !is_digits(whole) || !is_digits(fraction) {
        let (local, zone) = text.strip_suffix('Z').map_or((text, Zone::Absent), |local| (local, utc));
        return Some(Written::exact(NaiveDateTime::parse_from_str(local, "%Y%m%dT%H%M%S").ok()?, zone));
    }
    let (count, fraction): (i64, f64) = (whole.parse().ok()?, format!("0.{fraction}").parse().ok()?);
    let unix = |time: Option<DateTime<Utc>>| Some(Written::exact(time?.naive_utc(), utc));
    let local = |time: Option<NaiveDateTime>| Some(Written::exact(time?, Zone::Absent));
    match whole.len() {
        5 => {
            let day_zero = NaiveDate::from_ymd_opt(1899, 12, 30)?.and_time(NaiveTime::MIN);
            local(Some(
                day_zero + TimeDelta::days(count) + TimeDelta::seconds((fraction * 86_400.0).round() as i64),
            ))
        }
        8 => local(NaiveDateTime::parse_from_str(&format!("{whole}000000"), "%Y%m%d%H%M%S").ok()),
        14 => local(NaiveDateTime::parse_from_str(whole, "%Y%m%d%H%M%S").ok()),
        9 | 10 => unix(DateTime::from_timestamp_millis(count * 1000 + (fraction * 1000.0).round() as i64)),
        12 | 13 => unix(DateTime::from_timestamp_millis(count)),
        15 | 16 => unix(DateTime::from_timestamp_micros(count)),
        18 | 19 => unix(Some(DateTime::from_timestamp_nanos(count))),
        _ => None,
    }
}
