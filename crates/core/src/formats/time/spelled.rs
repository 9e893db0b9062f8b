//! Times that are written out: a date in numbers or words, a clock and a zone, in any usual order.

use chrono::{NaiveDate, NaiveTime, TimeDelta};
use chrono_tz::Tz;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::words;
use super::written::{Written, Zone};
use crate::formats::cell::is_digits;

pub fn spelled(text: &str) -> Option<Written> {
    // JavaScript and Java add the zone's name in brackets after its offset.
    let (text, remark) = text.split_once(['(', '[']).unwrap_or((text, ""));
    let named = text
        .rsplit_once(' ')
        .and_then(|(text, name)| Some((text, name.parse::<Tz>().ok().filter(|_| name.contains('/'))?)));
    let plain = named.map_or(text, |(text, _)| text).nfkd().filter(|c| !is_combining_mark(*c));
    let plain = plain.collect::<String>().to_lowercase().replace('ı', "i").replace('−', "-");
    let plain = plain.replace("a.m.", "am").replace("p.m.", "pm");

    let (before, clock, after) = split_at_clock(plain.trim());
    let (after, meridiem) = match after.trim_start().split_at_checked(2) {
        Some((word @ ("am" | "pm" | "oo" | "os"), rest)) if !rest.starts_with(char::is_alphabetic) => {
            (rest, Some(word))
        }
        _ => (after, None),
    };
    let (after, offset) = split_offset(after)?;
    let unnamed = if remark.is_empty() {
        Zone::Absent
    } else {
        words::zone_hours(&remark.trim_end_matches(')').to_lowercase())
            .map_or(Zone::Unknown, |hours| Zone::Offset(TimeDelta::hours(hours)))
    };
    let (mut zone, mut month, mut numbers) = (unnamed, None, Vec::new());
    for (part, follows_clock) in [(before, false), (after, true)] {
        numbers.extend(part.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty()));
        for word in part.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()) {
            match (words::month(word), words::zone_hours(word)) {
                (Some(found), _) if month.is_none() => month = Some(found),
                (_, Some(hours)) => zone = Zone::Offset(TimeDelta::hours(hours)),
                _ if words::is_filler(word) => {}
                _ if follows_clock => zone = Zone::Unknown,
                _ => return None,
            }
        }
    }
    let readings = readings(&numbers, month, before.contains('-'))
        .filter(|readings| readings.iter().any(Option::is_some))?;
    Some(Written {
        readings,
        clock: if clock.is_empty() { NaiveTime::MIN } else { read_clock(clock, meridiem)? },
        has_seconds: clock.matches(':').count() == 2,
        zone: offset.map(Zone::Offset).or(named.map(|(_, zone)| Zone::Named(zone))).unwrap_or(zone),
    })
}

fn split_at_clock(text: &str) -> (&str, &str, &str) {
    let Some(colon) = text.find(':') else {
        // Turkish writes 21.05.
        let dotted = text.rsplit_once(' ').filter(|(_, last)| {
            last.len() <= 5 && last.split_once('.').is_some_and(|(h, m)| is_digits(h) && is_digits(m))
        });
        return dotted.map_or((text, "", ""), |(date, clock)| (date, clock, ""));
    };
    let start = text[..colon].trim_end_matches(|c: char| c.is_ascii_digit()).len();
    let rest = text[colon..].trim_start_matches(|c: char| c.is_ascii_digit() || matches!(c, ':' | '.' | ','));
    let clock = text[start..text.len() - rest.len()].trim_end_matches(['.', ',']);
    (&text[..start], clock, rest)
}

fn read_clock(clock: &str, meridiem: Option<&str>) -> Option<NaiveTime> {
    let mut parts = clock.split([':', '.', ',']);
    let (hour, minute): (u32, u32) =
        (parts.next()?.parse().ok()?, parts.next().filter(|m| m.len() == 2)?.parse().ok()?);
    let second = parts.next().map_or(Some(0), |second| second.parse().ok())?;
    let nanos = format!("{:0<9.9}", parts.next().unwrap_or("")).parse().ok()?;
    let hour = match meridiem {
        Some("am" | "oo") if hour <= 12 => hour % 12,
        Some("pm" | "os") if hour <= 12 => hour % 12 + 12,
        _ => hour,
    };
    NaiveTime::from_hms_nano_opt(hour, minute, second, nanos)
}

/// Takes `+03`, `+0300`, `+03:00` or `GMT+3` from the start of what follows the clock.
fn split_offset(text: &str) -> Option<(&str, Option<TimeDelta>)> {
    let signed = text.trim_start().trim_start_matches("gmt").trim_start_matches("utc").trim_start();
    let Some(unsigned) =
        signed.strip_prefix(['+', '-']).filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    else {
        return Some((text, None));
    };
    let rest = unsigned.trim_start_matches(|c: char| c.is_ascii_digit() || c == ':');
    let digits = unsigned[..unsigned.len() - rest.len()].replace(':', "");
    let number: i64 = digits.parse().ok()?;
    let (hours, minutes) = if digits.len() > 2 { (number / 100, number % 100) } else { (number, 0) };
    let sign = if signed.starts_with('-') { -1 } else { 1 };
    (hours < 24 && minutes < 60).then(|| (rest, Some(TimeDelta::minutes(sign * (hours * 60 + minutes)))))
}

fn readings(numbers: &[&str], month: Option<u32>, dashed: bool) -> Option<[Option<NaiveDate>; 2]> {
    let date = |year: &str, month: u32, day: &str| {
        let year = match (year.len(), year.parse().ok()?) {
            (4, year) => year,
            // POSIX's rule for a year of two digits.
            (2, year) => year + if year < 69 { 2000 } else { 1900 },
            _ => return None,
        };
        NaiveDate::from_ymd_opt(year, month, day.parse().ok()?)
    };
    match (numbers, month) {
        (&[year, day], Some(month)) if year.len() == 4 => Some([date(year, month, day); 2]),
        (&[day, year], Some(month)) => Some([date(year, month, day); 2]),
        (&[year, month, day], None) if year.len() == 4 => Some([date(year, month.parse().ok()?, day); 2]),
        // 24-03-25 may as well start with its year.
        (&[one, other, year], None) if year.len() == 4 || !dashed => {
            Some([date(year, other.parse().ok()?, one), date(year, one.parse().ok()?, other)])
        }
        _ => None,
    }
}
