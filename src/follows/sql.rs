//! The uploaded follower graph.

use newsecho_core::audience::Follows;
use newsecho_core::corpus::AuthorKey;
use rustc_hash::FxHashSet;
use sqlx::{PgTransaction, Result};

use crate::ingest::sql::{note_effects, withdraw_records};
use crate::ingest::{Effect, Undone, UploadId, UploadKind};
use crate::runtime::Database;

/// Each pair is a follower and whom they follow. Returns how many were new.
pub async fn save_follows(db: &Database, upload: UploadId, pairs: &[(AuthorKey, AuthorKey)]) -> Result<u64> {
    let pairs = Vec::from_iter(pairs.iter().map(|(a, b)| (a.0 as i64, b.0 as i64)));
    let (followers, followed): (Vec<_>, Vec<_>) = pairs.iter().copied().unzip();
    let mut transaction = revise_trends(db).await?;
    let query = "INSERT INTO follows SELECT * FROM unnest($1::bigint[], $2::bigint[]) ON CONFLICT DO NOTHING RETURNING *";
    let added = sqlx::query_as(query).bind(followers).bind(followed).fetch_all(&mut *transaction).await?;
    let added = FxHashSet::<(i64, i64)>::from_iter(added);
    let effect = |pair: &(i64, i64)| {
        (
            format!("{} {}", pair.0, pair.1),
            if added.contains(pair) { Effect::Added } else { Effect::Repeated },
        )
    };
    note_effects(&mut transaction, upload, UploadKind::Follows, pairs.iter().map(effect).collect()).await?;
    transaction.commit().await?;
    Ok(added.len() as u64)
}

/// Undoes the next of an upload's records.
pub async fn take_back_follows(db: &Database, upload: UploadId) -> Result<Undone> {
    let mut transaction = revise_trends(db).await?;
    let undo = withdraw_records::<()>(&mut transaction, upload).await?;
    let query = "DELETE FROM follows WHERE (follower, followed) IN (
         SELECT split_part(pair, ' ', 1)::bigint, split_part(pair, ' ', 2)::bigint FROM unnest($1::text[]) AS pair)";
    sqlx::query(query).bind(&undo.remove).execute(&mut *transaction).await?;
    transaction.commit().await?;
    Ok(undo.counts())
}

pub async fn delete_follows(db: &Database) -> Result<()> {
    let mut transaction = revise_trends(db).await?;
    sqlx::query("DELETE FROM follows").execute(&mut *transaction).await?;
    transaction.commit().await
}

/// Those from one of `authors` to another. With no graph, `authors` is not even read.
pub async fn follows_among(db: &Database, authors: impl IntoIterator<Item = AuthorKey>) -> Result<Follows> {
    if !sqlx::query_scalar::<_, bool>("SELECT EXISTS (SELECT FROM follows)").fetch_one(db).await? {
        return Ok(Follows::default());
    }
    let authors: Vec<i64> = authors.into_iter().map(|author| author.0 as i64).collect();
    // `+ 0` stops Postgres from using the index on `followed`, which it would probe once for every pair of authors.
    let query = "SELECT follower, array_agg(followed) FROM follows
         WHERE follower = ANY($1) AND followed + 0 = ANY($1) AND follower <> followed GROUP BY follower";
    let rows: Vec<(i64, Vec<i64>)> = sqlx::query_as(query).bind(authors).fetch_all(db).await?;
    let key = |number: i64| AuthorKey(number as u64);
    Ok(rows
        .into_iter()
        .map(|(follower, followed)| (key(follower), followed.into_iter().map(key).collect()))
        .collect())
}

/// A number that changes whenever labelled trends or follows do.
pub async fn trends_revision(db: &Database) -> Result<i64> {
    sqlx::query_scalar("SELECT revision FROM trend_head").fetch_one(db).await
}

/// Starts a change to labelled trends or follows.
pub async fn revise_trends(db: &Database) -> Result<PgTransaction<'static>> {
    db.begin_with("BEGIN; UPDATE trend_head SET revision = revision + 1").await
}
