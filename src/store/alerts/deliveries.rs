//! The queue of an alert's messages, which is also their log.

use std::time::Duration;

use sqlx::{AssertSqlSafe, FromRow};

use super::{ALERTS, StoredAlert};
use crate::records::Time;
use crate::store::{Result, Store};

const DELIVERIES: &str = "SELECT deliveries.*, articles.id AS article_id, url, title
    FROM deliveries LEFT JOIN articles ON key = article WHERE alert = $1";

#[derive(FromRow)]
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
    pub terms: Vec<i64>,
    pub sample: Vec<String>,
    pub created_at: Time,
    pub due_at: Option<Time>,
    pub attempted_at: Vec<Time>,
    pub errors: Vec<Option<String>>,
}

/// What came of an attempt. The default is a success.
#[derive(Default)]
pub struct Attempted {
    pub error: Option<String>,
    pub retry_in: Option<Duration>,
    /// Of all the alert's messages.
    pub pause: Duration,
    pub disables: bool,
}

impl Store {
    /// Takes up to `limit` alerts that have a message due, and keeps other senders off them for `lease`.
    pub async fn lease_alerts(&self, limit: usize, lease: Duration) -> Result<Vec<StoredAlert>> {
        let query = format!(
            "WITH free AS ({ALERTS} WHERE enabled AND quiet_until <= now()
                     AND EXISTS (SELECT FROM deliveries WHERE alert = key AND due_at <= now())
                 ORDER BY quiet_until LIMIT $1 FOR NO KEY UPDATE SKIP LOCKED),
             leased AS (UPDATE alerts SET quiet_until = now() + $2 * interval '1 second' WHERE key IN (SELECT key FROM free))
             SELECT * FROM free"
        );
        let query = sqlx::query_as(AssertSqlSafe(query)).bind(limit as i64).bind(lease.as_secs_f64());
        Ok(query.fetch_all(&self.pool).await?)
    }

    pub async fn due_delivery(&self, alert: i64) -> Result<Option<StoredDelivery>> {
        let query =
            AssertSqlSafe(format!("{DELIVERIES} AND due_at <= now() ORDER BY due_at, number LIMIT 1"));
        Ok(sqlx::query_as(query).bind(alert).fetch_optional(&self.pool).await?)
    }

    /// Also ends the lease, and drops the alert's messages that were finished with a month ago.
    pub async fn record_attempt(&self, alert: i64, number: i64, attempt: &Attempted) -> Result<()> {
        let query = "WITH freed AS (
                 UPDATE alerts SET quiet_until = now() + $5 * interval '1 second', enabled = enabled AND NOT $6
                 WHERE key = $1 RETURNING key),
             pruned AS (
                 DELETE FROM deliveries WHERE alert = $1 AND due_at IS NULL AND created_at < now() - interval '30 days')
             UPDATE deliveries SET attempted_at = attempted_at || now(), errors = array_append(errors, $3),
                 due_at = now() + $4 * interval '1 second'
             WHERE alert = (SELECT key FROM freed) AND number = $2";
        let query = sqlx::query(query).bind(alert).bind(number).bind(&attempt.error);
        let query =
            query.bind(attempt.retry_in.map(|wait| wait.as_secs_f64())).bind(attempt.pause.as_secs_f64());
        Ok(query.bind(attempt.disables).execute(&self.pool).await.map(drop)?)
    }

    /// The newest first.
    pub async fn deliveries(
        &self,
        alert: i64,
        after: Option<i64>,
        limit: usize,
    ) -> Result<Vec<StoredDelivery>> {
        let query = AssertSqlSafe(format!("{DELIVERIES} AND number < $2 ORDER BY number DESC LIMIT $3"));
        let query = sqlx::query_as(query).bind(alert).bind(after.unwrap_or(i64::MAX)).bind(limit as i64);
        Ok(query.fetch_all(&self.pool).await?)
    }

    pub async fn queue_test(&self, alert: i64) -> Result<()> {
        let query = "INSERT INTO deliveries (alert) SELECT key FROM alerts WHERE key = $1 FOR KEY SHARE";
        Ok(sqlx::query(query).bind(alert).execute(&self.pool).await.map(drop)?)
    }

    /// False if the alert has no such message.
    pub async fn queue_again(&self, alert: i64, delivery: &str) -> Result<bool> {
        let query = sqlx::query("UPDATE deliveries SET due_at = now() WHERE alert = $1 AND id = $2");
        Ok(query.bind(alert).bind(delivery).execute(&self.pool).await?.rows_affected() > 0)
    }
}
