//! Reading labelled trends.

use newsecho_core::corpus::AuthorKey;
use newsecho_core::trends::LabelledTrend;
use serde::Serialize;
use sqlx::postgres::PgRow;
use sqlx::{AssertSqlSafe, PgExecutor, Result, Row};
use utoipa::ToSchema;

use crate::runtime::{Database, undecodable};

const WHOLE: &str =
    "SELECT *, ARRAY (SELECT record FROM labelled_tweets WHERE trend = key ORDER BY id) AS records
    FROM labelled_trends";

#[derive(Serialize, ToSchema)]
pub struct LabelledTrendSummary {
    pub topic: String,
    pub day: String,
    pub label: String,
    pub tweets: i64,
    /// Those listed in `authors`.
    pub authors: i32,
}

fn read_trend(row: PgRow) -> Result<LabelledTrend> {
    let records: Vec<String> = row.try_get("records")?;
    let (authors, counts): (Vec<i64>, Vec<i64>) = (row.try_get("authors")?, row.try_get("author_tweets")?);
    Ok(LabelledTrend {
        topic: row.try_get("topic")?,
        day: row.try_get("day")?,
        label: row.try_get("label")?,
        tweets: records
            .iter()
            .map(|record| serde_json::from_str(record).map_err(undecodable))
            .collect::<Result<_>>()?,
        authors: authors
            .into_iter()
            .zip(counts)
            .map(|(author, count)| (AuthorKey(author as u64), count as u32))
            .collect(),
    })
}

/// In the order of topic and day, after this pair of them.
pub async fn labelled_trends(
    db: &Database,
    (topic, day): &(String, String),
    limit: usize,
) -> Result<Vec<LabelledTrend>> {
    let query = AssertSqlSafe(format!("{WHOLE} WHERE (topic, day) > ($1, $2) ORDER BY topic, day LIMIT $3"));
    sqlx::query(query).bind(topic).bind(day).bind(limit as i64).try_map(read_trend).fetch_all(db).await
}

pub async fn labelled_trend_summaries(db: &Database) -> Result<Vec<LabelledTrendSummary>> {
    let query = "SELECT topic, day, label, (SELECT count(*) FROM labelled_tweets WHERE trend = key), cardinality(authors)
         FROM labelled_trends ORDER BY topic, day";
    let summary =
        |(topic, day, label, tweets, authors)| LabelledTrendSummary { topic, day, label, tweets, authors };
    Ok(sqlx::query_as(query).fetch_all(db).await?.into_iter().map(summary).collect())
}

pub async fn labelled_trend(
    executor: impl PgExecutor<'_>,
    topic: &str,
    day: &str,
) -> Result<Option<LabelledTrend>> {
    let query = AssertSqlSafe(format!("{WHOLE} WHERE topic = $1 AND day = $2"));
    sqlx::query(query).bind(topic).bind(day).try_map(read_trend).fetch_optional(executor).await
}
