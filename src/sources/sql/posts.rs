//! What sources ask about the stored posts and articles.

use newsecho_core::records::{Article, Time};
use sqlx::{AssertSqlSafe, PgConnection, Result};

use crate::articles::sql::read_article;
use crate::runtime::Database;

/// The matches that are recent enough to be looked after.
const COUNTED_LATELY: &str = "(SELECT recent.* FROM counts,
        LATERAL (SELECT * FROM matches WHERE article = counts.article AND at >= $1 AND own AND NOT expired OFFSET 0) AS recent
    WHERE last_at >= $1) AS counted";

/// Bluesky's counted posts that have no handle yet, less `passed`. Those that an embed may show come first.
pub async fn posts_without_handle(
    db: &Database,
    since: Time,
    passed: &[&str],
    limit: usize,
) -> Result<Vec<String>> {
    // An account with no handle is known by its id alone.
    let query = format!(
        "SELECT tweet FROM {COUNTED_LATELY} WHERE platform = 'bluesky' AND author = account_id AND tweet NOT IN (SELECT unnest($2::text[]))
         GROUP BY tweet ORDER BY bool_or(post_type = 1), max(at) DESC LIMIT $3"
    );
    sqlx::query_scalar(AssertSqlSafe(query))
        .bind(since.timestamp_micros())
        .bind(passed)
        .bind(limit as i64)
        .fetch_all(db)
        .await
}

/// The numbers of a source's counted statuses that were checked longest ago. They count as checked from now.
pub async fn statuses_to_check(db: &Database, source: i64, since: Time, limit: usize) -> Result<Vec<String>> {
    let query = format!("SELECT DISTINCT tweet FROM {COUNTED_LATELY} WHERE platform = 'mastodon'");
    let counted: Vec<String> =
        sqlx::query_scalar(AssertSqlSafe(query)).bind(since.timestamp_micros()).fetch_all(db).await?;
    let query = "UPDATE statuses SET checked_at = now() WHERE source = $2 AND number = ANY (ARRAY (
             SELECT number FROM unnest($1::text[]) AS shown (tweet),
                 LATERAL (SELECT number, checked_at FROM statuses WHERE tweet = shown.tweet AND source = $2 OFFSET 0) AS own
             ORDER BY checked_at LIMIT $3))
         RETURNING number";
    sqlx::query_scalar(query).bind(counted).bind(source).bind(limit as i64).fetch_all(db).await
}

/// Each as its number and its post's id.
pub async fn add_statuses(
    connection: &mut PgConnection,
    source: i64,
    statuses: &[(String, String)],
) -> Result<()> {
    if !statuses.is_empty() {
        let (numbers, tweets): (Vec<_>, Vec<_>) = statuses.iter().cloned().unzip();
        let query = "INSERT INTO statuses (source, number, tweet) SELECT $1, * FROM unnest($2::text[], $3::text[]) ON CONFLICT DO NOTHING";
        sqlx::query(query).bind(source).bind(numbers).bind(tweets).execute(connection).await?;
    }
    Ok(())
}

/// Those of the numbers that are known, each with its post's id.
pub async fn statuses(db: &Database, source: i64, numbers: &[String]) -> Result<Vec<(String, String)>> {
    let query = sqlx::query_as("SELECT number, tweet FROM statuses WHERE source = $1 AND number = ANY($2)");
    query.bind(source).bind(numbers).fetch_all(db).await
}

pub async fn forget_statuses(db: &Database, tweets: &[&str]) -> Result<()> {
    sqlx::query("DELETE FROM statuses WHERE tweet = ANY($1)").bind(tweets).execute(db).await.map(drop)
}

pub async fn dropped_through(db: &Database) -> Result<Option<Time>> {
    sqlx::query_scalar("SELECT dropped_through FROM tweet_head").fetch_one(db).await
}

/// Of the last registered articles, those that were published since a time or have no date. The latest first.
pub async fn latest_articles(db: &Database, since: Time, limit: usize) -> Result<Vec<Article>> {
    let query = "SELECT * FROM (SELECT * FROM articles ORDER BY key DESC LIMIT $2) AS latest
        WHERE (published_at < $1) IS NOT TRUE ORDER BY key DESC";
    sqlx::query(query).bind(since).bind(limit as i64).try_map(|row| read_article(&row)).fetch_all(db).await
}
