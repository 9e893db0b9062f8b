//! How many tweets, on any subject, have expired. They are known to the minute.

use newsecho_core::records::{Period, Time};
use sqlx::Result;

use crate::runtime::{Database, from_row};

#[derive(Debug, Clone, Copy, Default)]
pub struct ExpiredVolume {
    pub tweets: i64,
    pub first: Option<Time>,
    pub last: Option<Time>,
}

from_row!(ExpiredVolume { tweets, first, last });

const DURING: &str =
    "FROM expired_minutes WHERE minute >= coalesce($1, '-infinity') AND minute < coalesce($2, 'infinity')";

pub async fn expired_volume(db: &Database, period: Period) -> Result<ExpiredVolume> {
    let query = format!(
        "SELECT coalesce(sum(tweets), 0)::bigint AS tweets, min(minute) AS first, max(minute) AS last {DURING}"
    );
    sqlx::query_as(sqlx::AssertSqlSafe(query)).bind(period.from).bind(period.to).fetch_one(db).await
}

/// For each step of `period` that has any: its position among the ascending `starts`, and its tweets.
pub async fn expired_by_step(db: &Database, period: Period, starts: &[Time]) -> Result<Vec<(i32, i64)>> {
    let query = format!("SELECT width_bucket(minute, $3) - 1, sum(tweets)::bigint {DURING} GROUP BY 1");
    let query = sqlx::query_as(sqlx::AssertSqlSafe(query)).bind(period.from).bind(period.to);
    query.bind(starts).fetch_all(db).await
}
