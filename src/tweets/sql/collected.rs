//! Posts that a source collected, and that nobody uploaded.

use newsecho_core::records::Time;
use sqlx::{PgConnection, Result};

use super::log::{ALONE, Change};
use super::placement::Holders;
use crate::ingest::UploadId;
use crate::runtime::Database;

/// Stands in `tweets.upload`. Real uploads are numbered from 1.
pub const COLLECTED: UploadId = UploadId(0);

pub async fn adopt(connection: &mut PgConnection, ids: &[&str]) -> Result<()> {
    if !ids.is_empty() {
        sqlx::query("UPDATE tweets SET upload = NULL WHERE id = ANY($1)")
            .bind(ids)
            .execute(connection)
            .await?;
    }
    Ok(())
}

/// Returns the ids that are stored.
pub async fn add_likes(connection: &mut PgConnection, ids: &[&str], likes: &[i64]) -> Result<Vec<String>> {
    let query = "UPDATE tweets SET likes = coalesce(likes, 0) + more FROM unnest($1::text[], $2::bigint[]) AS liked (tweet, more)
        WHERE id = tweet AND id = ANY($1) RETURNING id";
    sqlx::query_scalar(query).bind(ids).bind(likes).fetch_all(connection).await
}

/// Each item is a post's id, its author's handle, and whether that author may not be shown.
pub async fn name_authors(db: &Database, posts: &[(&str, &str, bool)]) -> Result<()> {
    let (mut transaction, mut holders) = (db.begin_with(ALONE).await?, Holders::default());
    holders.look_up(&mut transaction, posts.iter().map(|post| post.0).collect()).await?;
    for &(id, handle, is_restricted) in posts {
        if let Some((tweet, _)) = holders.stored.get_mut(id) {
            (tweet.author, tweet.restricted) = (Some(handle.to_owned()), tweet.restricted || is_restricted);
        }
    }
    holders.write_back(transaction).await
}

/// Those of `ids` that are stored or still count, each with whether it is a collected post that counts for nothing.
pub async fn known_among(db: &Database, ids: &[&str]) -> Result<Vec<(String, bool)>> {
    let query =
        "SELECT id, upload IS NOT DISTINCT FROM $2 AND NOT EXISTS (SELECT FROM matches WHERE tweet = id)
            FROM tweets WHERE id = ANY($1)
        UNION ALL SELECT DISTINCT tweet, false FROM matches WHERE tweet = ANY($1) AND expired";
    sqlx::query_as(query).bind(ids).bind(COLLECTED).fetch_all(db).await
}

/// Removes those of `ids` that were collected and that nothing counts or labels, and returns them. Timelines keep their number.
/// `through` is the time before which none is left to drop.
pub async fn drop_uncounted(db: &Database, ids: &[&str], through: Time) -> Result<Vec<String>> {
    let mut transaction = db.begin_with(ALONE).await?;
    let query = "WITH old AS (
                 SELECT id, created_at FROM tweets WHERE id = ANY($1) AND upload = $2
                     AND NOT EXISTS (SELECT FROM matches WHERE tweet = id) AND NOT EXISTS (SELECT FROM labels WHERE tweet = id)),
             noted AS (
                 UPDATE tweet_head SET dropped_through = greatest(dropped_through, $3),
                     expired_from = CASE WHEN expired_through IS NULL THEN (SELECT min(created_at) FROM old) ELSE expired_from END,
                     expired_through = greatest(expired_through, (SELECT max(created_at) FROM old))),
             counted AS (
                 INSERT INTO expired_minutes SELECT date_trunc('minute', created_at), count(*) FROM old GROUP BY 1
                 ON CONFLICT (minute) DO UPDATE SET tweets = expired_minutes.tweets + excluded.tweets)
        SELECT id FROM old";
    let query = sqlx::query_scalar(query).bind(ids).bind(COLLECTED).bind(through);
    let dropped: Vec<String> = query.fetch_all(&mut *transaction).await?;
    let removed = dropped.iter().map(String::as_str).collect();
    Change { removed, expired: true, ..Change::default() }.commit(transaction).await?;
    Ok(dropped)
}
