//! Taking tweets out: for good, for their age, or with the upload that brought them.

use newsecho_core::records::{OPENING_CHARACTERS, Time, Tombstone, Tweet};
use rustc_hash::FxHashMap;
use sqlx::{PgConnection, Result};

use super::log::{ALONE, Change};
use super::placement::Holders;
use super::reads::anywhere;
use super::tombstones;
use crate::ingest::sql::{forget_records, withdraw_records};
use crate::ingest::{Undone, UploadId, UploadKind};
use crate::runtime::Database;

/// From now on no upload brings in these ids, or their retweets. Returns those that are stored.
pub async fn bar_tweets(db: &Database, ids: &[&str]) -> Result<Vec<Tweet>> {
    let mut transaction = db.begin_with(ALONE).await?;
    let stored = anywhere(&mut transaction, ids).await?;
    let mut barred = FxHashMap::from_iter(ids.iter().map(|&id| (id, Tombstone::default())));
    barred.extend(stored.iter().rev().map(|tweet| (tweet.id.as_str(), Tombstone::of(tweet))));
    tombstones::add(&mut transaction, &Vec::from_iter(barred)).await?;
    transaction.commit().await?;
    Ok(stored)
}

/// Removes the earlier versions of edited tweets, and keeps them out. Their retweets stay, as those of an expired tweet do.
pub async fn remove_edited(db: &Database, ids: &[&str]) -> Result<()> {
    let mut transaction = db.begin_with(ALONE).await?;
    let left =
        FxHashMap::from_iter(ids.iter().map(|&id| (id, Tombstone { expired: true, ..Tombstone::default() })));
    tombstones::add(&mut transaction, &Vec::from_iter(left)).await?;
    transaction.commit().await?;
    delete_tweets(db, ids).await.map(drop)
}

/// Returns how many were stored, or had expired and still counted.
pub async fn delete_tweets(db: &Database, ids: &[&str]) -> Result<u64> {
    let mut transaction = db.begin_with(ALONE).await?;
    let query = "SELECT id FROM tweets WHERE id = ANY($1)
        UNION SELECT id FROM deleted_tweets WHERE id = ANY($1) AND minute IS NOT NULL
            AND (EXISTS (SELECT FROM matches WHERE tweet = id) OR EXISTS (SELECT FROM labels WHERE tweet = id))";
    let stored: Vec<String> = sqlx::query_scalar(query).bind(ids).fetch_all(&mut *transaction).await?;
    let removed = Vec::from_iter(stored.iter().map(String::as_str));
    forget(&mut transaction, &removed).await?;
    Change { removed, ..Change::default() }.commit(transaction).await?;
    Ok(stored.len() as u64)
}

/// Removes those of `ids` whose time is before `cutoff`, and leaves their matches and labels. Returns how many.
pub async fn expire_tweets(db: &Database, ids: &[&str], cutoff: Time) -> Result<usize> {
    let mut transaction = db.begin_with(ALONE).await?;
    let query = "WITH old AS (SELECT id, text, created_at, upload FROM tweets WHERE id = ANY($1) AND created_at < $2),
             unsampled AS (DELETE FROM labels WHERE relevant IS NULL AND tweet IN (SELECT id FROM old)),
             noted AS (UPDATE tweet_head SET expired_from = NULL, expired_through = greatest(expired_through, (SELECT max(created_at) FROM old))),
             counted AS (
                 INSERT INTO expired_minutes SELECT date_trunc('minute', created_at), count(*) FROM old GROUP BY 1
                 ON CONFLICT (minute) DO UPDATE SET tweets = expired_minutes.tweets + excluded.tweets),
             kept AS (
                 INSERT INTO deleted_tweets (id, expired, minute, upload)
                 SELECT id, true, date_trunc('minute', created_at),
                     CASE WHEN NOT EXISTS (SELECT FROM upload_records WHERE (kind, record) = ('tweets', id)) THEN upload END
                 FROM old ON CONFLICT DO NOTHING)
        SELECT id, left(text, $3) FROM old";
    let query = sqlx::query_as(query).bind(ids).bind(cutoff).bind(OPENING_CHARACTERS as i32);
    let old: Vec<(String, String)> = query.fetch_all(&mut *transaction).await?;
    let left = old.iter().map(|(id, opening)| (id.as_str(), Tombstone::of_expired(opening)));
    tombstones::add(&mut transaction, &Vec::from_iter(left)).await?;
    let removed = Vec::from_iter(old.iter().map(|(id, _)| id.as_str()));
    forget_records(&mut transaction, UploadKind::Tweets, &removed).await?;
    Change { removed, expired: true, ..Change::default() }.commit(transaction).await?;
    Ok(old.len())
}

/// Call it before `take_back_tweets`, which then finds the tweets that the upload added among its records.
pub async fn list_added_tweets(db: &Database, upload: UploadId) -> Result<()> {
    let query = "INSERT INTO upload_records (kind, record, upload, number, is_new)
         SELECT 'tweets', id, $1, 0, true
        FROM (SELECT id, upload FROM tweets UNION ALL SELECT id, upload FROM deleted_tweets WHERE expired) AS added
        WHERE upload = $1 ON CONFLICT DO NOTHING";
    sqlx::query(query).bind(upload).execute(db).await.map(drop)
}

/// Undoes the next of an upload's records.
pub async fn take_back_tweets(db: &Database, upload: UploadId) -> Result<Undone> {
    let (mut transaction, mut holders) = (db.begin_with(ALONE).await?, Holders::default());
    let mut undo = withdraw_records::<Tweet>(&mut transaction, upload).await?;
    let ids = undo.remove.iter().chain(undo.restore.iter().map(|(id, _)| id));
    holders.look_up(&mut transaction, ids.map(String::as_str).collect()).await?;
    forget(&mut transaction, &Vec::from_iter(undo.remove.iter().map(String::as_str))).await?;
    let expired = holders.expired();
    tombstones::remove(&mut transaction, &expired).await?;
    for (id, before) in &mut undo.restore {
        before.restricted |= holders.stored.get(id).is_some_and(|(stored, _)| stored.restricted);
    }
    let written =
        undo.restore.iter().filter_map(|(id, before)| Some((before, holders.stored.get(id)?.1))).collect();
    let removed = holders.stored.keys().map(String::as_str).chain(expired).collect();
    Change { written, removed, ..Change::default() }.commit(transaction).await?;
    Ok(undo.counts())
}

/// Drops the labels and the earlier versions of tweets that are leaving.
async fn forget(connection: &mut PgConnection, ids: &[&str]) -> Result<()> {
    sqlx::query("DELETE FROM labels WHERE tweet = ANY($1)").bind(ids).execute(&mut *connection).await?;
    forget_records(connection, UploadKind::Tweets, ids).await
}
