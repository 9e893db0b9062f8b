//! Subscriptions to feeds. Each has a job in the queue, with its address and its last error.

use newsecho_core::records::Time;
use serde::Serialize;
use sqlx::{AssertSqlSafe, Result};
use utoipa::ToSchema;

use crate::runtime::outbound::fetch_jobs::{fetch_job, fetch_kind};
use crate::runtime::{Database, Job, JobKind, add_jobs, from_row};

pub const FEED_JOB: JobKind = fetch_kind("feed");

const SELECT: &str =
    "SELECT lpad(to_hex(key), 16, '0') AS id, argument AS url, interval_minutes, articles_added, read_at,
        due_at AS next_poll_at, error AS last_error, left_out, etag, last_modified, items
    FROM feeds JOIN jobs USING (key) WHERE kind = 'feed'";

#[derive(Serialize, ToSchema)]
pub struct Feed {
    pub id: String,
    pub url: String,
    pub interval_minutes: i32,
    /// How many articles it has registered.
    pub articles_added: i64,
    /// When it was last polled with success.
    #[schema(value_type = Option<String>, format = DateTime)]
    pub read_at: Option<Time>,
    #[schema(value_type = Option<String>, format = DateTime)]
    pub next_poll_at: Option<Time>,
    /// What went wrong in the last poll, if anything did.
    pub last_error: Option<String>,
    /// How many of its items could not be used, and why the first of them could not.
    pub left_out: Option<String>,

    #[serde(skip)]
    pub memory: FeedMemory,
}

from_row!(Feed {
    id, url, interval_minutes, articles_added, read_at, next_poll_at, last_error, left_out,
    memory = |row| FeedMemory::from_row(row)
});

/// What the next poll needs to know of the last.
pub struct FeedMemory {
    pub etag: Option<String>,
    pub last_modified: Option<String>,
    /// Hashes of the items that it held.
    pub items: Vec<i64>,
}

from_row!(FeedMemory { etag, last_modified, items });

/// Makes the feed due now, and says whether it is new. A known one keeps its interval unless one is given.
pub async fn save_feed(
    db: &Database,
    key: i64,
    url: &str,
    minutes: Option<i32>,
    default_minutes: i32,
) -> Result<bool> {
    let mut transaction = db.begin().await?;
    let query = "INSERT INTO feeds (key, interval_minutes) VALUES ($1, coalesce($2, $3))
         ON CONFLICT (key) DO UPDATE SET interval_minutes = coalesce($2, feeds.interval_minutes) RETURNING xmax = 0";
    let query = sqlx::query_scalar(query).bind(key).bind(minutes).bind(default_minutes);
    let is_new = query.fetch_one(&mut *transaction).await?;
    add_jobs(&mut *transaction, &FEED_JOB, vec![fetch_job(key, url)], true).await?;
    transaction.commit().await?;
    Ok(is_new)
}

pub async fn feed(db: &Database, key: i64) -> Result<Option<Feed>> {
    sqlx::query_as(AssertSqlSafe(format!("{SELECT} AND key = $1"))).bind(key).fetch_optional(db).await
}

/// In the order of their addresses.
pub async fn feeds(db: &Database, after_url: &str, limit: usize) -> Result<Vec<Feed>> {
    let query = sqlx::query_as(AssertSqlSafe(format!("{SELECT} AND argument > $1 ORDER BY url LIMIT $2")));
    query.bind(after_url).bind(limit as i64).fetch_all(db).await
}

pub async fn move_feed(db: &Database, job: &Job, url: &str) -> Result<()> {
    let query = sqlx::query("UPDATE jobs SET argument = $3 WHERE (kind, key, argument) = ('feed', $1, $2)");
    query.bind(job.key).bind(&job.argument).bind(url).execute(db).await.map(drop)
}

pub async fn record_poll(db: &Database, key: i64, memory: &FeedMemory, added: usize) -> Result<()> {
    let query = sqlx::query(
        "UPDATE feeds SET etag = $2, last_modified = $3, items = $4, articles_added = articles_added + $5, read_at = now()
         WHERE key = $1",
    );
    let query = query.bind(key).bind(&memory.etag).bind(&memory.last_modified).bind(&memory.items);
    query.bind(added as i64).execute(db).await.map(drop)
}

pub async fn note_left_out(db: &Database, key: i64, left_out: Option<String>) -> Result<()> {
    let query = sqlx::query("UPDATE feeds SET left_out = $2 WHERE key = $1").bind(key).bind(left_out);
    query.execute(db).await.map(drop)
}

/// Says whether there was one.
pub async fn delete_feed(db: &Database, key: i64) -> Result<bool> {
    let query = "WITH gone AS (DELETE FROM feeds WHERE key = $1 RETURNING key)
         DELETE FROM jobs USING gone WHERE kind = 'feed' AND jobs.key = gone.key";
    Ok(sqlx::query(query).bind(key).execute(db).await?.rows_affected() > 0)
}
