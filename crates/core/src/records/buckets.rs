//! The steps of a timeline, in a time zone.

use chrono::{Datelike, Days, Months, NaiveDate, NaiveTime, TimeDelta, TimeZone, Timelike};
use chrono_tz::Tz;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Period, Time};

/// More than a year of hours.
pub const MAX_BUCKETS: usize = 10_000;

/// What a chart can show, when the caller leaves the interval to us.
const READABLE_BUCKETS: i64 = 400;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Interval {
    Hour,
    Day,
    Week,
    Month,
    Year,
}

#[derive(Debug, thiserror::Error)]
#[error("a timeline has at most {MAX_BUCKETS} steps: narrow `from` and `to`, or ask for a longer `interval`")]
pub struct TooManyBuckets;

pub struct Buckets {
    pub interval: Interval,
    /// The start of each bucket, then the end of the last.
    edges: Vec<Time>,
}

impl Buckets {
    /// Whole buckets that cover `first` to `last`, both included.
    pub fn covering(
        first: Time,
        last: Time,
        interval: Option<Interval>,
        zone: Tz,
    ) -> Result<Self, TooManyBuckets> {
        let interval = interval.unwrap_or_else(|| Interval::readable(last - first));
        let edges: Vec<_> = interval
            .edges(first, zone)
            .scan(false, |past, edge| (!std::mem::replace(past, edge > last)).then_some(edge))
            .take(MAX_BUCKETS + 2)
            .collect();
        if edges.len() > MAX_BUCKETS + 1 { Err(TooManyBuckets) } else { Ok(Self { interval, edges }) }
    }

    pub fn periods(&self) -> impl Iterator<Item = Period> {
        self.edges.windows(2).map(|ends| Period::between(ends[0], ends[1]))
    }

    pub fn starts(&self) -> &[Time] {
        &self.edges[..self.edges.len().saturating_sub(1)]
    }

    pub fn position(&self, time: Time) -> Option<usize> {
        self.edges.partition_point(|&edge| edge <= time).checked_sub(1).filter(|&at| at < self.starts().len())
    }
}

impl Interval {
    fn readable(span: TimeDelta) -> Self {
        let hours = [(Self::Hour, 1), (Self::Day, 24), (Self::Week, 7 * 24), (Self::Month, 30 * 24)];
        let fits = hours.into_iter().find(|(_, hours)| span.num_hours() / hours < READABLE_BUCKETS);
        fits.map_or(Self::Year, |(interval, _)| interval)
    }

    fn edges(self, first: Time, zone: Tz) -> impl Iterator<Item = Time> {
        let local = first.with_timezone(&zone);
        let day = local.date_naive();
        let into_hour = TimeDelta::new(i64::from(local.minute() * 60 + local.second()), local.nanosecond());
        (0_u32..).map_while(move |step| {
            let date = match self {
                Self::Hour => return first.checked_add_signed(TimeDelta::hours(step.into()) - into_hour?),
                Self::Day => day.checked_add_days(Days::new(step.into())),
                Self::Week => day
                    .week(chrono::Weekday::Mon)
                    .first_day()
                    .checked_add_days(Days::new(7 * u64::from(step))),
                Self::Month => day.with_day(1)?.checked_add_months(Months::new(step)),
                Self::Year => NaiveDate::from_yo_opt(day.year() + step as i32, 1),
            };
            start_of_day(date?, zone)
        })
    }
}

/// Midnight, or the first hour that exists where the clocks skip it.
pub fn start_of_day(date: NaiveDate, zone: Tz) -> Option<Time> {
    let midnight = date.and_time(NaiveTime::MIN);
    let start = (0..=24).find_map(|hour| {
        zone.from_local_datetime(&midnight.checked_add_signed(TimeDelta::hours(hour))?).earliest()
    });
    start.map(|time| time.to_utc())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn starts(first: &str, last: &str, interval: Interval, zone: Tz) -> Vec<String> {
        let buckets =
            Buckets::covering(first.parse().unwrap(), last.parse().unwrap(), Some(interval), zone).unwrap();
        buckets.starts().iter().map(|start| start.format("%d %H:%M").to_string()).collect()
    }

    #[test]
    fn days_follow_the_zone_across_a_change_of_clocks() {
        let days = starts("2024-03-30T12:00:00Z", "2024-03-31T22:00:00Z", Interval::Day, Tz::Europe__Berlin);
        assert_eq!(days, ["29 23:00", "30 23:00", "31 22:00"]);
    }

    #[test]
    fn hours_follow_a_zone_with_half_hours() {
        let hours = starts("2024-03-30T12:10:00Z", "2024-03-30T12:40:00Z", Interval::Hour, Tz::Asia__Kolkata);
        assert_eq!(hours, ["30 11:30", "30 12:30"]);
    }
}
