//! Taking tweets out: for good, for their age, or with the upload that brought them.

use newsecho_core::records::{OPENING_CHARACTERS, Time, Tombstone, Tweet};
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::json;
use sqlx::{PgConnection, Result};

use super::log::{Change, begin_alone};
use super::placement::Holders;
use super::reads::{anywhere, counted_among, stored_among};
use super::tombstones;
use crate::ingest::sql::{Undo, forget_records, note_effects, withdraw_records};
use crate::ingest::{Effect, Undone, UploadId, UploadKind};
use crate::runtime::Database;

/// From now on no upload brings in these ids, or their retweets. Returns those that are stored.
pub async fn bar_tweets(db: &Database, ids: &[&str]) -> Result<Vec<Tweet>> {
    let mut transaction = begin_alone(db).await?;
    let stored = anywhere(&mut transaction, ids).await?;
    let mut barred = FxHashMap::from_iter(ids.iter().map(|&id| (id, Tombstone::default())));
    barred.extend(stored.iter().rev().map(|tweet| (tweet.id.as_str(), Tombstone::of(tweet))));
    tombstones::add(&mut transaction, &Vec::from_iter(barred)).await?;
    transaction.commit().await?;
    Ok(stored)
}

/// Removes the earlier versions of edited tweets, and keeps them out. Their retweets stay, as those of an expired tweet do.
/// Takes each earlier id with the later one.
pub async fn remove_edited(db: &Database, edits: &[(&str, &str)], upload: Option<UploadId>) -> Result<()> {
    let (mut transaction, mut holders) = (begin_alone(db).await?, Holders::default());
    let ids = Vec::from_iter(edits.iter().map(|&(earlier, _)| earlier));
    holders
        .look_up(&mut transaction, edits.iter().flat_map(|&(earlier, later)| [earlier, later]).collect())
        .await?;
    if let Some(upload) = upload {
        // Noted under the later id, so that deleting that tweet also forgets the earlier text.
        let replaced = edits.iter().filter_map(|&(earlier, later)| {
            let (before, added_by) = holders.stored.get(earlier)?;
            (*added_by != Some(upload) && holders.stored.contains_key(later))
                .then(|| (later.to_owned(), Effect::Replaced(json!(before))))
        });
        note_effects(&mut transaction, upload, UploadKind::Tweets, replaced.collect()).await?;
    }
    let left =
        FxHashMap::from_iter(ids.iter().map(|&id| (id, Tombstone { expired: true, ..Tombstone::default() })));
    tombstones::add(&mut transaction, &Vec::from_iter(left)).await?;
    transaction.commit().await?;
    delete_tweets(db, &ids).await.map(drop)
}

/// Returns how many were stored, or had expired and still counted.
pub async fn delete_tweets(db: &Database, ids: &[&str]) -> Result<u64> {
    let mut transaction = begin_alone(db).await?;
    let query = sqlx::query_scalar("SELECT id FROM deleted_tweets WHERE id = ANY($1) AND minute IS NOT NULL")
        .bind(ids);
    let expired: Vec<String> = query.fetch_all(&mut *transaction).await?;
    let mut stored = stored_among(&mut transaction, ids).await?;
    if !expired.is_empty() {
        stored.extend(
            counted_among(&mut transaction, &Vec::from_iter(expired.iter().map(String::as_str))).await?,
        );
    }
    let removed = Vec::from_iter(stored.iter().map(String::as_str));
    forget(&mut transaction, &removed).await?;
    Change { removed, ..Change::default() }.commit(transaction).await?;
    Ok(stored.len() as u64)
}

/// Removes those of `ids` whose time is before `cutoff`, and leaves their matches and labels. Returns how many.
pub async fn expire_tweets(db: &Database, ids: &[&str], cutoff: Time) -> Result<usize> {
    let mut transaction = begin_alone(db).await?;
    let query = sqlx::query_as(
        "SELECT id, left(text, $3), created_at, upload FROM tweets WHERE id = ANY($1) AND created_at < $2",
    );
    let old: Vec<(String, String, Time, Option<i64>)> =
        query.bind(ids).bind(cutoff).bind(OPENING_CHARACTERS as i32).fetch_all(&mut *transaction).await?;
    let (removed, times): (Vec<&str>, Vec<Time>) =
        old.iter().map(|(id, _, time, _)| (id.as_str(), time)).unzip();
    let query = "WITH unsampled AS (DELETE FROM labels WHERE relevant IS NULL AND tweet = ANY($1)),
             noted AS (UPDATE tweet_head SET expired_from = NULL)
        SELECT DISTINCT record FROM upload_records WHERE kind = 'tweets' AND record = ANY($1)";
    let sent_again = FxHashSet::<String>::from_iter(
        sqlx::query_scalar(query).bind(&removed).fetch_all(&mut *transaction).await?,
    );
    note_expired(&mut transaction, &times).await?;
    let query = "INSERT INTO deleted_tweets (id, expired, minute, upload)
         SELECT id, true, date_trunc('minute', time), upload FROM unnest($1::text[], $2::timestamptz[], $3::bigint[]) AS old (id, time, upload)
         ON CONFLICT DO NOTHING";
    let uploads =
        Vec::from_iter(old.iter().map(|(id, .., upload)| upload.filter(|_| !sent_again.contains(id))));
    sqlx::query(query).bind(&removed).bind(&times).bind(uploads).execute(&mut *transaction).await?;
    let left = old.iter().map(|(id, opening, ..)| (id.as_str(), Tombstone::of_expired(opening)));
    tombstones::add(&mut transaction, &Vec::from_iter(left)).await?;
    forget_records(&mut transaction, UploadKind::Tweets, &removed).await?;
    Change { removed, expired: true, ..Change::default() }.commit(transaction).await?;
    Ok(old.len())
}

/// Keeps the number of tweets that leave for their age, for timelines. Each is given by its time.
pub(super) async fn note_expired(connection: &mut PgConnection, times: &[Time]) -> Result<()> {
    let query = "WITH noted AS (UPDATE tweet_head SET expired_through = greatest(expired_through, $2))
         INSERT INTO expired_minutes SELECT date_trunc('minute', time), count(*) FROM unnest($1::timestamptz[]) AS time GROUP BY 1
         ON CONFLICT (minute) DO UPDATE SET tweets = expired_minutes.tweets + excluded.tweets";
    sqlx::query(query).bind(times).bind(times.iter().max()).execute(connection).await.map(drop)
}

/// Call it before `take_back_tweets`, which then finds the tweets that the upload added among its records.
pub async fn list_added_tweets(db: &Database, upload: UploadId) -> Result<()> {
    let query = "WITH added AS MATERIALIZED (
             SELECT id FROM tweets WHERE upload = $1 UNION ALL SELECT id FROM deleted_tweets WHERE expired AND upload = $1)
         INSERT INTO upload_records (kind, record, upload, number, is_new) SELECT 'tweets', id, $1, 0, true FROM added
         ON CONFLICT DO NOTHING";
    sqlx::query(query).bind(upload).execute(db).await.map(drop)
}

/// Undoes the next of an upload's records.
pub async fn take_back_tweets(db: &Database, upload: UploadId) -> Result<Undone> {
    let (mut transaction, mut holders) = (begin_alone(db).await?, Holders::default());
    let mut undo = withdraw_records::<Tweet>(&mut transaction, upload).await?;
    let unedited = unedit(&mut transaction, &mut undo).await?;
    let ids = undo.remove.iter().chain(undo.restore.iter().map(|(id, _)| id));
    holders.look_up(&mut transaction, ids.map(String::as_str).collect()).await?;
    forget(&mut transaction, &Vec::from_iter(undo.remove.iter().map(String::as_str))).await?;
    let expired = holders.expired();
    tombstones::remove(&mut transaction, &expired).await?;
    for (id, before) in &mut undo.restore {
        before.restricted |= holders.stored.get(id).is_some_and(|(stored, _)| stored.restricted);
    }
    let written = undo.restore.iter().filter_map(|(id, before)| Some((before, holders.stored.get(id)?.1)));
    let written = written.chain(unedited.iter().map(|earlier| (earlier, None))).collect();
    let removed = holders.stored.keys().map(String::as_str).chain(expired).collect();
    Change { written, removed, ..Change::default() }.commit(transaction).await?;
    Ok(Undone { restored: (undo.restore.len() + unedited.len()) as u64, ..undo.counts() })
}

/// Has the later versions of edited tweets removed, and returns the earlier ones that may come back.
async fn unedit(connection: &mut PgConnection, undo: &mut Undo<Tweet>) -> Result<Vec<Tweet>> {
    let edits = undo.restore.extract_if(.., |(id, before)| id != before.id.as_str());
    let (later, mut earlier): (Vec<String>, Vec<Tweet>) = edits.unzip();
    undo.remove.extend(later);
    let left = tombstones::of_ids(connection, &Vec::from_iter(earlier.iter().map(|tweet| tweet.id.as_str())))
        .await?;
    earlier.retain(|tweet| left.get(tweet.id.as_str()).is_some_and(|tombstone| tombstone.expired));
    tombstones::remove(connection, &Vec::from_iter(earlier.iter().map(|tweet| tweet.id.as_str()))).await?;
    Ok(earlier)
}

/// Drops the labels and the earlier versions of tweets that are leaving.
async fn forget(connection: &mut PgConnection, ids: &[&str]) -> Result<()> {
    sqlx::query("DELETE FROM labels WHERE tweet = ANY($1)").bind(ids).execute(&mut *connection).await?;
    forget_records(connection, UploadKind::Tweets, ids).await
}
