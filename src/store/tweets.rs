//! Reading tweets.

use sqlx::types::Json;
use sqlx::{AssertSqlSafe, PgConnection, PgExecutor};

use super::accounts::LABELLED_POSTS;
use super::tweet_rows::{self, TWEET_COLUMNS};
use super::{Result, Store};
use crate::records::Tweet;

impl Store {
    /// Those of `ids` that are stored, in the order given.
    pub async fn tweets(&self, ids: &[&str]) -> Result<Vec<Tweet>> {
        by_ids(&self.pool, ids).await
    }

    pub async fn is_stored_anywhere(&self, id: &str) -> Result<bool> {
        let query = "SELECT EXISTS (SELECT FROM tweets WHERE id = $1) OR EXISTS (SELECT FROM labelled_tweets WHERE id = $1)";
        Ok(sqlx::query_scalar(query).bind(id).fetch_one(&self.pool).await?)
    }
}

/// Among the tweets, and then among those of labelled trends.
pub(super) async fn anywhere(connection: &mut PgConnection, ids: &[&str]) -> Result<Vec<Tweet>> {
    let mut tweets = by_ids(&mut *connection, ids).await?;
    let query =
        sqlx::query_scalar(AssertSqlSafe(format!("SELECT record FROM {LABELLED_POSTS} WHERE id = ANY($1)")))
            .bind(ids);
    tweets.extend(query.fetch_all(connection).await?.into_iter().map(|Json(tweet)| tweet));
    Ok(tweets)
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
