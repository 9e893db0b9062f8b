//! The log of an alert's messages. One that is still to be sent has a job.

use std::time::Duration;

use newsecho_core::records::Time;
use sqlx::{AssertSqlSafe, PgExecutor, Result};

use super::alerts::{ALERTS, StoredAlert};
use crate::runtime::{Database, Job, JobKind, NewJob, add_jobs, from_row, undecodable};

/// Its lane is its alert, so that a slow webhook delays no other. Slack takes one message a second. If a server stopped
/// without waiting for the answer, a message that has arrived would be sent again.
pub const MESSAGE_JOB: JobKind = JobKind {
    name: "message",
    lanes_at_once: 256,
    jobs_per_turn: 1,
    pause: Duration::from_millis(850),
    lease: Duration::from_secs(60),
    grace: Duration::from_secs(3),
};

const DELIVERIES: &str = "SELECT deliveries.*, articles.id AS article_id, url, title, due_at,
        (SELECT story FROM story_articles WHERE story_articles.article = deliveries.article) AS story
    FROM deliveries
    LEFT JOIN articles ON articles.key = article LEFT JOIN jobs ON (kind, jobs.key) = ('message', number) WHERE alert = $1";

pub struct StoredDelivery {
    pub number: i64,
    pub id: String,
    /// `None` in a test.
    pub value: Option<i64>,
    pub article: Option<i64>,
    /// These are `None` once the article is deleted.
    pub article_id: Option<String>,
    pub url: Option<String>,
    pub title: Option<String>,
    pub story: Option<i64>,
    pub terms: Vec<i64>,
    pub sample: Vec<String>,
    pub created_at: Time,
    pub due_at: Option<Time>,
    pub attempted_at: Vec<Time>,
    pub errors: Vec<Option<String>>,
}

from_row!(StoredDelivery {
    number,
    id,
    value,
    article,
    article_id,
    url,
    title,
    story,
    terms,
    sample,
    created_at,
    due_at,
    attempted_at,
    errors
});

/// `numbers` are those of the alert's messages.
pub async fn queue_messages(executor: impl PgExecutor<'_>, alert: i64, numbers: Vec<i64>) -> Result<()> {
    let argument = &alert.to_string();
    let jobs = numbers.into_iter().map(|key| NewJob { key, lane: format!("alert {alert}"), argument });
    add_jobs(executor, &MESSAGE_JOB, jobs.collect(), true).await
}

/// `None` once the alert is deleted.
pub async fn queued_delivery(db: &Database, job: &Job) -> Result<Option<(StoredAlert, StoredDelivery)>> {
    let key: i64 = job.argument.parse().map_err(undecodable)?;
    let alert = sqlx::query_as(AssertSqlSafe(format!("{ALERTS} WHERE key = $1")))
        .bind(key)
        .fetch_optional(db)
        .await?;
    let delivery =
        sqlx::query_as(AssertSqlSafe(format!("{DELIVERIES} AND number = $2"))).bind(key).bind(job.key);
    Ok(alert.zip(delivery.fetch_optional(db).await?))
}

/// Also drops the alert's messages that were finished with a month ago.
pub async fn record_attempt(
    db: &Database,
    alert: i64,
    number: i64,
    error: Option<&str>,
    disables: bool,
) -> Result<()> {
    let query =
        "WITH disabled AS (UPDATE alerts SET enabled = enabled AND NOT $4 WHERE key = $1 RETURNING key),
             pruned AS (
                 DELETE FROM deliveries WHERE alert = $1 AND created_at < now() - interval '30 days'
                     AND NOT EXISTS (SELECT FROM jobs WHERE (kind, key) = ('message', number)))
        UPDATE deliveries SET attempted_at = attempted_at || now(), errors = array_append(errors, $3)
        WHERE alert = (SELECT key FROM disabled) AND number = $2";
    sqlx::query(query).bind(alert).bind(number).bind(error).bind(disables).execute(db).await.map(drop)
}

/// The newest first.
pub async fn deliveries(
    db: &Database,
    alert: i64,
    after: Option<i64>,
    limit: usize,
) -> Result<Vec<StoredDelivery>> {
    let query = AssertSqlSafe(format!("{DELIVERIES} AND number < $2 ORDER BY number DESC LIMIT $3"));
    let query = sqlx::query_as(query).bind(alert).bind(after.unwrap_or(i64::MAX)).bind(limit as i64);
    query.fetch_all(db).await
}

pub async fn queue_test(db: &Database, alert: i64) -> Result<()> {
    let mut transaction = db.begin().await?;
    let query =
        "INSERT INTO deliveries (alert) SELECT key FROM alerts WHERE key = $1 FOR KEY SHARE RETURNING number";
    let numbers = sqlx::query_scalar(query).bind(alert).fetch_all(&mut *transaction).await?;
    queue_messages(&mut *transaction, alert, numbers).await?;
    transaction.commit().await
}

/// False if the alert has no such message.
pub async fn queue_again(db: &Database, alert: i64, delivery: &str) -> Result<bool> {
    let query = sqlx::query_scalar("SELECT number FROM deliveries WHERE alert = $1 AND id = $2");
    let number = query.bind(alert).bind(delivery).fetch_optional(db).await?;
    queue_messages(db, alert, Vec::from_iter(number)).await.map(|()| number.is_some())
}
