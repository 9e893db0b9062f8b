//! A stretch of time.

use chrono::{NaiveDate, NaiveTime};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};
use utoipa::ToSchema;

use super::Time;

/// From `from`, included, to `to`, excluded. A missing end is open.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Period {
    #[schema(value_type = Option<String>, format = DateTime)]
    #[serde(default, deserialize_with = "time_or_date")]
    pub from: Option<Time>,
    #[schema(value_type = Option<String>, format = DateTime)]
    #[serde(default, deserialize_with = "time_or_date")]
    pub to: Option<Time>,
}

impl Period {
    pub const ALWAYS: Self = Self { from: None, to: None };

    pub fn between(from: Time, to: Time) -> Self {
        Self { from: Some(from), to: Some(to) }
    }

    /// The part of this period that lies in `other`.
    pub fn within(self, other: Self) -> Self {
        Self { from: self.from.max(other.from), to: self.to.into_iter().chain(other.to).min() }
    }

    /// As a request's `from` and `to` select: a record with no time only if there is neither.
    pub fn selects(&self, time: Option<Time>) -> bool {
        *self == Self::ALWAYS || time.is_some_and(|time| self.contains(time))
    }

    pub fn contains(&self, time: Time) -> bool {
        self.from.is_none_or(|from| from <= time) && self.to.is_none_or(|to| time < to)
    }
}

/// A date alone is its midnight in UTC, as in an uploaded file.
pub(super) fn time_or_date<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Time>, D::Error> {
    let read = |text: String| {
        let midnight = || text.parse().map(|date: NaiveDate| date.and_time(NaiveTime::MIN).and_utc());
        let advice = "give a date such as 2024-05-14, or a time with its zone such as 2024-05-14T09:30:00Z";
        text.parse().or_else(|_| midnight()).map_err(|_| D::Error::custom(advice))
    };
    Option::deserialize(deserializer)?.map(read).transpose()
}
