//! Posts that a source collected, and that nobody uploaded.

use newsecho_core::records::Time;
use rustc_hash::FxHashMap;
use sqlx::{PgConnection, Result};

use super::log::{Change, begin_alone};
use super::placement::Holders;
use super::reads::counted_among;
use super::removals::note_expired;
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
    let (mut transaction, mut holders) = (begin_alone(db).await?, Holders::default());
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
        sqlx::query_as("SELECT tweet, bool_or(expired) FROM matches WHERE tweet = ANY($1) GROUP BY tweet")
            .bind(ids);
    let has_expired = FxHashMap::<String, bool>::from_iter(query.fetch_all(db).await?);
    let query = sqlx::query_as("SELECT id, upload IS NOT DISTINCT FROM $2 FROM tweets WHERE id = ANY($1)")
        .bind(ids)
        .bind(COLLECTED);
    let mut known: Vec<(String, bool)> = query.fetch_all(db).await?;
    known.iter_mut().for_each(|(id, is_idle)| *is_idle &= !has_expired.contains_key(id));
    known.extend(has_expired.into_iter().filter(|(_, has_expired)| *has_expired).map(|(id, _)| (id, false)));
    Ok(known)
}

/// Removes those of `ids` that were collected and that nothing counts or labels, and returns them. Timelines keep their number.
/// `through` is the time before which none is left to drop.
pub async fn drop_uncounted(db: &Database, ids: &[&str], through: Time) -> Result<Vec<String>> {
    let mut transaction = begin_alone(db).await?;
    let counted = counted_among(&mut transaction, ids).await?;
    let query = sqlx::query_as::<_, (String, Time)>(
        "SELECT id, created_at FROM tweets WHERE id = ANY($1) AND upload = $2",
    );
    let query = query.bind(Vec::from_iter(ids.iter().filter(|&&id| !counted.contains(id)))).bind(COLLECTED);
    let (dropped, times): (Vec<String>, Vec<Time>) =
        query.fetch_all(&mut *transaction).await?.into_iter().unzip();
    let query = "UPDATE tweet_head SET dropped_through = greatest(dropped_through, $1),
         expired_from = CASE WHEN expired_through IS NULL THEN $2 ELSE expired_from END";
    sqlx::query(query).bind(through).bind(times.iter().min()).execute(&mut *transaction).await?;
    note_expired(&mut transaction, &times).await?;
    let removed = dropped.iter().map(String::as_str).collect();
    Change { removed, expired: true, ..Change::default() }.commit(transaction).await?;
    Ok(dropped)
}
