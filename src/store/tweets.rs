//! Reading tweets.

use sqlx::{AssertSqlSafe, PgExecutor};

use super::tweet_rows::{self, TWEET_COLUMNS};
use super::{Result, Store};
use crate::records::Tweet;

impl Store {
    /// Those of `ids` that are stored, in the order given.
    pub async fn tweets(&self, ids: &[&str]) -> Result<Vec<Tweet>> {
        by_ids(&self.pool, ids).await
    }
}

pub(super) async fn by_ids(executor: impl PgExecutor<'_>, ids: &[&str]) -> Result<Vec<Tweet>> {
    let query = format!(
        "SELECT {TWEET_COLUMNS} FROM unnest($1::text[]) WITH ORDINALITY AS asked (id, position)
         JOIN tweets USING (id) ORDER BY position"
    );
    Ok(sqlx::query(AssertSqlSafe(query))
        .bind(ids)
        .try_map(|row| tweet_rows::read(&row))
        .fetch_all(executor)
        .await?)
}
