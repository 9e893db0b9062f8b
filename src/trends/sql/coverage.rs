//! The articles that cover a trend.

use chrono::{DurationRound, TimeDelta};
use newsecho_core::records::{Headline, Period};
use newsecho_core::stories::Vocabulary;
use sqlx::postgres::PgRow;
use sqlx::{AssertSqlSafe, Result, Row};

use crate::articles::sql::{HEADLINE_COLUMNS, headline};
use crate::runtime::Database;
use crate::stories::sql::decoded;

/// Up to `limit` articles for which at least `least` of these tweets count, each with how many. The most first.
pub async fn articles_counting(
    db: &Database,
    tweets: &[&str],
    least: usize,
    limit: usize,
) -> Result<Vec<(Headline, i64)>> {
    let query = format!(
        "SELECT {HEADLINE_COLUMNS}, tweets FROM (
             SELECT article, count(*) AS tweets FROM matches WHERE tweet = ANY($1) GROUP BY article HAVING count(*) >= $2
         ) AS counted JOIN articles ON key = article ORDER BY tweets DESC, id LIMIT $3"
    );
    let query = sqlx::query(AssertSqlSafe(query)).bind(tweets).bind(least as i64).bind(limit as i64);
    query.try_map(|row: PgRow| Ok((headline(&row)?, row.try_get("tweets")?))).fetch_all(db).await
}

/// The days that a period touches. The trends of one list mostly share them.
pub fn whole_days(period: Period) -> Period {
    let day = TimeDelta::days(1);
    let (from, to) =
        (period.from.map(|from| from.duration_trunc(day)), period.to.map(|to| to.duration_round_up(day)));
    Period { from: from.and_then(Result::ok), to: to.and_then(Result::ok) }
}

/// Of the articles that were published in `period`, the first first.
pub async fn vocabularies(db: &Database, period: Period) -> Result<Vec<(Headline, Vocabulary)>> {
    let query = format!(
        "SELECT {HEADLINE_COLUMNS}, vocabulary FROM articles
         JOIN (SELECT article, vocabulary FROM story_articles WHERE published_at >= $1 AND published_at < $2) AS later
             ON article = key
         ORDER BY published_at, id"
    );
    let query = sqlx::query(AssertSqlSafe(query)).bind(period.from).bind(period.to);
    query
        .try_map(|row: PgRow| Ok((headline(&row)?, decoded(&row, "vocabulary")?.unwrap_or_default())))
        .fetch_all(db)
        .await
}
