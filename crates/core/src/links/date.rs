//! The date of publication that many outlets put in an article's address.

use std::sync::LazyLock;

use chrono::{Month, Months, NaiveDate, NaiveTime};
use regex::Regex;

use crate::records::Period;

/// Each gives a year, a month and perhaps a day. A date inside a slug is more often that of the subject.
static PATTERNS: LazyLock<[Regex; 5]> = LazyLock::new(|| {
    [
        r"/(\d{4})/(\d\d?|[A-Za-z]{3})/(\d\d?)/.",
        r"/(\d{4})-(\d\d)-(\d\d)(?:[-/_.]|$)",
        r"-(\d{4})-(\d\d)-(\d\d)(?:/?$|\.)",
        r"/(\d{4})/?(\d\d)(\d\d)/.",
        r"/(\d{4})/(\d\d|[A-Za-z]{3})/.",
    ]
    .map(|pattern| Regex::new(pattern).expect("the patterns are valid"))
});

/// Outside these, four digits are no year of news on the web.
const YEARS: std::ops::Range<i32> = 1995..2060;

/// The day, or else the month, that the path names.
pub fn date_in(url: &str) -> Option<Period> {
    let path = url.split(['?', '#']).next()?;
    PATTERNS.iter().find_map(|pattern| {
        let found = pattern.captures(path)?;
        let year = found[1].parse().ok().filter(|year| YEARS.contains(year))?;
        let month =
            found[2].parse().ok().or_else(|| Some(found[2].parse::<Month>().ok()?.number_from_month()))?;
        let day = found.get(3).and_then(|day| day.as_str().parse().ok());
        let start = NaiveDate::from_ymd_opt(year, month, day.unwrap_or(1))?;
        let end = if day.is_some() { start.succ_opt() } else { start.checked_add_months(Months::new(1)) }?;
        let [from, to] = [start, end].map(|date| date.and_time(NaiveTime::MIN).and_utc());
        Some(Period::between(from, to))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_day_or_a_month_is_read_from_the_path_and_other_numbers_are_not() {
        let days = |path: &str| {
            let Period { from, to } = date_in(&format!("https://news.example{path}"))?;
            Some(format!("{} +{}", from?.date_naive(), (to? - from?).num_days()))
        };
        for path in [
            "/2024/05/14/x",
            "/world/2024/may/14/x",
            "/2024/5/14/x",
            "/2024-05-14-x",
            "/x-2024-05-14/",
            "/20240514/x",
            "/2024/0514/x",
        ] {
            assert_eq!(days(path).as_deref(), Some("2024-05-14 +1"), "{path}");
        }
        assert_eq!(days("/2024/02/x").as_deref(), Some("2024-02-01 +29"));
        for path in [
            "/2024/x",
            "/2013/11",
            "/20240514",
            "/1234/05/14/x",
            "/2024/13/14/x",
            "/x?d=/2024/05/14/x",
            "/why-2001-09-11-matters",
        ] {
            assert_eq!(days(path), None, "{path}");
        }
    }
}
