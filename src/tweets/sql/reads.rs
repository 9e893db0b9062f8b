//! Reading tweets.

use chrono::TimeDelta;
use newsecho_core::records::{Engagement, Time, Tweet, first_twitter_id, twitter_time};
use rustc_hash::{FxHashMap, FxHashSet};
use sqlx::types::Json;
use sqlx::{AssertSqlSafe, PgConnection, PgExecutor, Result};

use super::rows::{TWEET_COLUMNS, read_tweet};
use crate::runtime::Database;

/// Each post of a labelled trend as JSON, also of the earlier versions that taking an upload back would restore.
pub const LABELLED_POSTS: &str = "(SELECT id, record::jsonb FROM labelled_tweets UNION ALL
    SELECT post ->> 'id', post FROM upload_records, jsonb_array_elements(before::jsonb -> 'tweets') AS post
    WHERE kind = 'labelled_trends' AND before IS NOT NULL) AS labelled";

/// Those of `ids` that are stored, in the order given.
pub async fn tweets(db: &Database, ids: &[&str]) -> Result<Vec<Tweet>> {
    by_ids(db, ids).await
}

/// Of those that are stored, each with its id.
pub async fn texts(db: &Database, ids: &[&str]) -> Result<Vec<(String, String)>> {
    sqlx::query_as("SELECT id, text FROM tweets WHERE id = ANY($1)").bind(ids).fetch_all(db).await
}

pub async fn stored_among(connection: &mut PgConnection, ids: &[&str]) -> Result<FxHashSet<String>> {
    let query = sqlx::query_scalar("SELECT id FROM tweets WHERE id = ANY($1)").bind(ids);
    Ok(query.fetch_all(connection).await?.into_iter().collect())
}

/// Those of `ids` that some article counts or a user has labelled.
pub async fn counted_among(connection: &mut PgConnection, ids: &[&str]) -> Result<FxHashSet<String>> {
    let query = "SELECT tweet FROM matches WHERE tweet = ANY($1) UNION SELECT tweet FROM labels WHERE tweet = ANY($1)";
    Ok(sqlx::query_scalar(query).bind(ids).fetch_all(connection).await?.into_iter().collect())
}

pub async fn is_stored_anywhere(db: &Database, id: &str) -> Result<bool> {
    let query = "SELECT EXISTS (SELECT 1 FROM tweets WHERE id = $1) OR EXISTS (SELECT 1 FROM labelled_tweets WHERE id = $1)";
    sqlx::query_scalar(query).bind(id).fetch_one(db).await
}

/// Among the tweets, and then among those of labelled trends.
pub async fn anywhere(connection: &mut PgConnection, ids: &[&str]) -> Result<Vec<Tweet>> {
    let mut tweets = by_ids(&mut *connection, ids).await?;
    let query =
        sqlx::query_scalar(AssertSqlSafe(format!("SELECT record FROM {LABELLED_POSTS} WHERE id = ANY($1)")))
            .bind(ids);
    tweets.extend(query.fetch_all(connection).await?.into_iter().map(|Json(tweet)| tweet));
    Ok(tweets)
}

pub async fn by_ids(executor: impl PgExecutor<'_>, ids: &[&str]) -> Result<Vec<Tweet>> {
    let query = format!(
        "SELECT {TWEET_COLUMNS} FROM unnest($1::text[]) WITH ORDINALITY AS asked (id, position)
         JOIN tweets USING (id) ORDER BY position"
    );
    sqlx::query(AssertSqlSafe(query)).bind(ids).try_map(|row| read_tweet(&row)).fetch_all(executor).await
}

/// The tweets that Twitter numbered within two seconds of `time`.
pub async fn numbered_around(db: &Database, time: Time) -> Result<Vec<Tweet>> {
    let [from, to] = [-2, 2].map(|seconds| first_twitter_id(time + TimeDelta::seconds(seconds)).to_string());
    // Ids are compared as text, so shorter ones would span nearly all.
    if twitter_time(&from).is_none() {
        return Ok(Vec::new());
    }
    let query = sqlx::query(AssertSqlSafe(format!(
        "SELECT {TWEET_COLUMNS} FROM tweets WHERE id BETWEEN $1 AND $2 LIMIT 50000"
    )));
    query.bind(from).bind(to).try_map(|row| read_tweet(&row)).fetch_all(db).await
}

/// Of those that have any. A retweet has none, since platforms give it its original's.
pub async fn engagements(
    executor: impl PgExecutor<'_>,
    ids: &[&str],
) -> Result<FxHashMap<String, Engagement>> {
    let query = "SELECT id, ARRAY[likes, reposts, replies, quotes] FROM tweets
         WHERE id = ANY($1) AND retweet_of IS NULL AND NOT starts_with(text, 'RT @') AND num_nonnulls(likes, reposts, replies, quotes) > 0";
    let rows: Vec<(String, [Option<i64>; 4])> = sqlx::query_as(query).bind(ids).fetch_all(executor).await?;
    let read = |(id, counts): (String, [Option<i64>; 4])| {
        let [likes, reposts, replies, quotes] = counts.map(|count| count.map(|count| count as u32));
        (id, Engagement { likes, reposts, replies, quotes })
    };
    Ok(rows.into_iter().map(read).collect())
}
