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

    /// `author` is a handle in any case, or an account's id.
    pub async fn tweet_ids_by(&self, author: &str) -> Result<Vec<String>> {
        let query = "SELECT id FROM tweets WHERE lower(author) = lower($1) OR author_id = $1";
        Ok(sqlx::query_scalar(query).bind(author).fetch_all(&self.pool).await?)
    }

    /// The retweets of these tweets, and those that credit this handle, whose originals may never have been stored.
    pub async fn retweet_ids(&self, originals: &[String], handle: Option<&str>) -> Result<Vec<String>> {
        let query = "SELECT id FROM (SELECT id, retweet_of, text FROM tweets
                 UNION ALL SELECT id, record::json ->> 'retweet_of', record::json ->> 'text' FROM labelled_tweets) AS all_tweets
             WHERE retweet_of = ANY($1) OR lower(left(text, length($2))) = lower($2)";
        let credit = handle.map(|handle| format!("RT @{handle}:"));
        Ok(sqlx::query_scalar(query).bind(originals).bind(credit).fetch_all(&self.pool).await?)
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
