//! How a file writes its dates and ids, which one row may leave open and another settle.

use std::borrow::Cow;

use chrono_tz::Tz;

use super::cell;
use super::error::{Fault, excerpt};
use super::options::{DateOrder, ReadOptions};
use super::row::{Field, Row};
use super::time::{self, Setting, Written};
use crate::records::Time;

const TIME_FIELDS: [Field; 3] = [Field::CreatedAt, Field::PublishedAt, Field::UpdatedAt];

/// A spreadsheet keeps this many digits of a number, and writes zeros for the others.
const SPREADSHEET_DIGITS: usize = 15;

/// One true id in several hundred ends in four zeros, so it takes a few in a row to show rounding.
const ROUND_IDS_AS_PROOF: u8 = 3;

pub struct Conventions {
    zone: Option<Tz>,
    order: Option<DateOrder>,
    met_ambiguous_date: bool,
    rounds_ids: Option<bool>,
    round_ids_met: u8,
}

impl Conventions {
    pub fn new(options: &ReadOptions) -> Self {
        Self {
            zone: options.zone,
            order: options.date_order,
            met_ambiguous_date: false,
            rounds_ids: None,
            round_ids_met: 0,
        }
    }

    pub fn learn(&mut self, row: &Row) {
        if self.order.is_none() {
            for (_, written) in day_month_dates(row) {
                self.met_ambiguous_date |= written.is_ambiguous();
                self.order = self.order.or(written.only_order());
            }
        }
        if self.rounds_ids.is_none()
            && let Some(round) = row.value(Field::Id).and_then(looks_rounded)
        {
            self.round_ids_met += 1;
            self.rounds_ids = (!round || self.round_ids_met == ROUND_IDS_AS_PROOF).then_some(round);
        }
    }

    /// Whether a row that was met cannot be read yet.
    pub fn in_doubt(&self) -> bool {
        (self.met_ambiguous_date && self.order.is_none())
            || (self.round_ids_met > 0 && self.rounds_ids.is_none())
    }

    pub fn ambiguous_date<'a>(&self, row: &'a Row) -> Option<&'a str> {
        day_month_dates(row)
            .find(|(_, written)| self.order.is_none() && written.is_ambiguous())
            .map(|(text, _)| text)
    }

    pub fn trust_ids_if_unsettled(&mut self) {
        if self.round_ids_met > 0 {
            self.rounds_ids.get_or_insert(false);
        }
    }

    pub fn id<'a>(&self, row: &'a Row, field: Field) -> Result<Option<&'a str>, Fault> {
        let Some(written) = row.value(field) else { return Ok(None) };
        match cell::id(written, field)? {
            id if self.rounds_ids == Some(true) && looks_rounded(id) == Some(true) => {
                Err(cell::rounded(id, field))
            }
            id => Ok(Some(id)),
        }
    }

    /// `near` is a time that the record shows in another way, by which an unknown zone is found.
    pub fn time(&self, row: &Row, field: Field, near: Option<Time>) -> Result<Option<Time>, Fault> {
        let clock =
            row.value(Field::Clock).filter(|_| matches!(field, Field::CreatedAt | Field::PublishedAt));
        let text: Cow<str> = match (row.value(field), clock) {
            (Some(date), Some(clock)) if !date.contains(':') && clock.contains(':') => {
                format!("{date} {clock}").into()
            }
            (Some(text), _) => text.into(),
            // A column called `time` may hold the date too.
            (None, Some(text)) if Written::parse(text).is_some() => text.into(),
            (None, _) => return Ok(None),
        };
        self.read_time(&text, field, near).map(Some)
    }

    pub fn read_time(&self, text: &str, field: Field, near: Option<Time>) -> Result<Time, Fault> {
        time::read(cell::unquoted(text), Setting { order: self.order, zone: self.zone, near }).map_err(
            |error| Fault::new("bad_time", format!("`{}`: {} {error}", <&str>::from(field), excerpt(text))),
        )
    }
}

/// The dates that start with a day or a month as a number.
fn day_month_dates<'a>(row: &'a Row) -> impl Iterator<Item = (&'a str, Written)> {
    let texts = TIME_FIELDS.into_iter().chain([Field::Clock]).filter_map(|field| row.value(field));
    texts
        .filter(|text| !text.bytes().take(3).all(|byte| byte.is_ascii_digit()))
        .filter_map(|text| Some((text, Written::parse(cell::unquoted(text))?)))
}

/// None for an id that a spreadsheet would not change, or that was made up with many zeros.
fn looks_rounded(id: &str) -> Option<bool> {
    let long = id.len() >= SPREADSHEET_DIGITS + 3 && id.bytes().all(|byte| byte.is_ascii_digit());
    let kept = id.trim_end_matches('0').len();
    (long && kept > SPREADSHEET_DIGITS - 4).then_some(kept <= SPREADSHEET_DIGITS)
}
