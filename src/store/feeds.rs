//! Subscriptions to feeds. Each has a row in the queue of fetches, with its address and its last error.

use serde::Serialize;
use sqlx::{AssertSqlSafe, FromRow};
use utoipa::ToSchema;

use super::fetches::{self, FetchKind};
use super::{Result, Store};
use crate::records::Time;

const SELECT: &str =
    "SELECT lpad(to_hex(key), 16, '0') AS id, url, interval_minutes, articles_added, read_at,
        due_at AS next_poll_at, error AS last_error, etag, last_modified, items
    FROM feeds JOIN fetches USING (key) WHERE kind = 'feed'";

#[derive(Serialize, ToSchema, FromRow)]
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

    #[serde(skip)]
    #[sqlx(flatten)]
    pub memory: FeedMemory,
}

/// What the next poll needs to know of the last.
#[derive(FromRow)]
pub struct FeedMemory {
    pub etag: Option<String>,
    pub last_modified: Option<String>,
    /// Hashes of the items that it held.
    pub items: Vec<i64>,
}

impl Store {
    /// Makes the feed due now, and says whether it is new. A known one keeps its interval unless one is given.
    pub async fn save_feed(
        &self,
        key: i64,
        url: &str,
        minutes: Option<i32>,
        default_minutes: i32,
    ) -> Result<bool> {
        let mut transaction = self.pool.begin().await?;
        let query = "INSERT INTO feeds (key, interval_minutes) VALUES ($1, coalesce($2, $3))
             ON CONFLICT (key) DO UPDATE SET interval_minutes = coalesce($2, feeds.interval_minutes) RETURNING xmax = 0";
        let query = sqlx::query_scalar(query).bind(key).bind(minutes).bind(default_minutes);
        let is_new = query.fetch_one(&mut *transaction).await?;
        fetches::queue(&mut *transaction, FetchKind::Feed, &[(key, url)], true).await?;
        transaction.commit().await?;
        Ok(is_new)
    }

    pub async fn feed(&self, key: i64) -> Result<Option<Feed>> {
        Ok(sqlx::query_as(AssertSqlSafe(format!("{SELECT} AND key = $1")))
            .bind(key)
            .fetch_optional(&self.pool)
            .await?)
    }

    /// In the order of their addresses.
    pub async fn feeds(&self, after_url: &str, limit: usize) -> Result<Vec<Feed>> {
        let query = sqlx::query_as(AssertSqlSafe(format!("{SELECT} AND url > $1 ORDER BY url LIMIT $2")));
        Ok(query.bind(after_url).bind(limit as i64).fetch_all(&self.pool).await?)
    }

    pub async fn record_poll(&self, key: i64, memory: &FeedMemory, added: usize) -> Result<()> {
        let query = sqlx::query(
            "UPDATE feeds SET etag = $2, last_modified = $3, items = $4, articles_added = articles_added + $5, read_at = now()
             WHERE key = $1",
        );
        let query = query.bind(key).bind(&memory.etag).bind(&memory.last_modified).bind(&memory.items);
        Ok(query.bind(added as i64).execute(&self.pool).await.map(drop)?)
    }

    /// Says whether there was one.
    pub async fn delete_feed(&self, key: i64) -> Result<bool> {
        let query = "WITH gone AS (DELETE FROM feeds WHERE key = $1 RETURNING key)
             DELETE FROM fetches USING gone WHERE kind = 'feed' AND fetches.key = gone.key";
        Ok(sqlx::query(query).bind(key).execute(&self.pool).await?.rows_affected() > 0)
    }
}
