//! Saving uploaded tweets.

use std::borrow::Cow;

use newsecho_core::records::collision::{Origin, spare_id};
use newsecho_core::records::{Engagement, Tweet};
use serde_json::json;
use sqlx::{PgConnection, PgTransaction, Result};

use super::collected::{COLLECTED, adopt};
use super::log::{Change, SHARED, begin_alone};
use super::placement::{self, Placed, Renamed};
use super::tombstones::{self, Deleted};
use crate::ingest::sql::note_effects;
use crate::ingest::{Effect, Saved, UploadId, UploadKind};
use crate::runtime::Database;
use crate::runtime::database::failure::is_duplicate;

/// So many ids tell a repeated upload from a new one, at almost no cost to the new one.
const PROBES: usize = 16;

/// One file of tweets, which is saved a chunk at a time.
pub struct TweetFile {
    /// Lets deleted ids back in.
    restore: bool,
    renamed: Renamed,
    /// Stored posts whose likes have been raised in the same transaction.
    pub liked: Vec<String>,
}

impl TweetFile {
    pub fn new(restore: bool) -> Self {
        Self { restore, renamed: Renamed::default(), liked: Vec::new() }
    }
}

/// In one transaction. `origins` has an item for each tweet.
pub async fn save_tweets(
    db: &Database,
    upload: UploadId,
    file: &mut TweetFile,
    tweets: &[Tweet],
    origins: &[Origin],
) -> Result<Saved> {
    if file.renamed.is_empty() && origins.iter().all(|origin| origin.written.is_none()) {
        match save_as_new(db, upload, tweets).await {
            Ok(None) => {}
            Err(error) if is_duplicate(&error) => {}
            Ok(Some(saved)) => return Ok(saved),
            Err(error) => return Err(error),
        }
    }
    merge_tweets(begin_alone(db).await?, upload, file, tweets, origins).await
}

/// Commits a transaction that holds the tweets' lock alone.
pub async fn merge_tweets(
    mut transaction: PgTransaction<'_>,
    upload: UploadId,
    file: &mut TweetFile,
    tweets: &[Tweet],
    origins: &[Origin],
) -> Result<Saved> {
    let mut placed = placement::place(&mut transaction, tweets, origins, &mut file.renamed).await?;
    let ids = if file.restore { placement::ids(&placed.tweets) } else { Vec::new() };
    let restored = tombstones::remove(&mut transaction, &ids).await?;
    let deleted =
        Deleted::among(&mut transaction, &Vec::from_iter(placed.tweets.iter().map(Cow::as_ref))).await?;
    placed.tweets.retain(|tweet| {
        restored.contains(tweet.id.as_str())
            || (deleted.tombstone(&tweet.id).is_none()
                && !deleted.is_repeated_by(tweet)
                && !deleted.has_closed_account(tweet))
    });
    for tweet in placed.tweets.iter_mut().filter(|tweet| deleted.is_withheld(tweet)) {
        tweet.to_mut().restricted = true;
    }
    let barred = (tweets.len() - placed.tweets.len()) as u64;
    let saved = merge(transaction, upload, placed, std::mem::take(&mut file.liked)).await?;
    Ok(Saved { duplicates: saved.duplicates + barred, ..saved })
}

/// Gives nothing, or fails as a duplicate, unless every id is new. Such uploads run side by side.
async fn save_as_new(db: &Database, upload: UploadId, tweets: &[Tweet]) -> Result<Option<Saved>> {
    // Rows that go in in one order cannot deadlock.
    let mut sorted: Vec<&Tweet> = tweets.iter().collect();
    sorted.sort_by(|a, b| a.id.cmp(&b.id));
    if sorted.windows(2).any(|pair| pair[0].id == pair[1].id) {
        return Ok(None);
    }
    let probed = sorted.iter().step_by(sorted.len().div_ceil(PROBES).max(1));
    let probes = Vec::from_iter(probed.flat_map(|tweet| [tweet.id.to_string(), spare_id(tweet).to_string()]));
    let mut transaction = db.begin_with(SHARED).await?;
    let query = "SELECT EXISTS (SELECT 1 FROM tweets WHERE id = ANY($1)) OR EXISTS (SELECT 1 FROM deleted_tweets WHERE id = ANY($1)),
         EXISTS (SELECT 1 FROM deleted_tweets) OR EXISTS (SELECT 1 FROM withheld_tweets) OR EXISTS (SELECT 1 FROM closed_accounts)";
    let (known, any_deleted): (bool, bool) =
        sqlx::query_as(query).bind(probes).fetch_one(&mut *transaction).await?;
    if known || (any_deleted && !Deleted::among(&mut transaction, &sorted).await?.is_empty()) {
        return Ok(None);
    }
    let written = sorted.into_iter().map(|tweet| (tweet, Some(upload))).collect();
    Ok(Some(Saved {
        inserted: tweets.len() as u64,
        undated: tweets.iter().filter(|tweet| tweet.created_at.is_none()).count() as u64,
        chunk: Some(Change { written, ..Change::default() }.commit_beside_others(transaction).await?),
        ..Saved::default()
    }))
}

/// From now on no upload brings in these accounts' posts.
pub async fn close_accounts(db: &Database, author_ids: &[&str]) -> Result<()> {
    let mut transaction = begin_alone(db).await?;
    let query = sqlx::query("INSERT INTO closed_accounts SELECT unnest($1::text[]) ON CONFLICT DO NOTHING");
    query.bind(author_ids).execute(&mut *transaction).await?;
    transaction.commit().await
}

/// Keeps tweets out of public view, also those that arrive later.
pub async fn restrict_tweets(db: &Database, ids: &[&str]) -> Result<()> {
    let mut transaction = begin_alone(db).await?;
    let query = sqlx::query("INSERT INTO withheld_tweets SELECT unnest($1::text[]) ON CONFLICT DO NOTHING");
    query.bind(ids).execute(&mut *transaction).await?;
    transaction.commit().await?;
    // On a cluster, an upload that the first transaction waited for may show only to the next.
    let (mut transaction, mut holders) = (begin_alone(db).await?, placement::Holders::default());
    holders.look_up(&mut transaction, ids.to_vec()).await?;
    holders.stored.retain(|_, (tweet, _)| !std::mem::replace(&mut tweet.restricted, true));
    holders.write_back(transaction).await
}

async fn merge(
    mut transaction: PgTransaction<'_>,
    upload: UploadId,
    mut placed: Placed<'_>,
    liked: Vec<String>,
) -> Result<Saved> {
    let mut saved = Saved { renamed: placed.displaced, ..Saved::default() };
    let (mut written, mut removed, mut recounted) = (Vec::new(), Vec::new(), Vec::new());
    let (mut effects, mut adopted) = (Vec::new(), Vec::new());
    placed.tweets.sort_by(|a, b| a.id.cmp(&b.id));
    for versions in placed.tweets.chunk_by(|a, b| a.id == b.id) {
        let id = versions[0].id.as_str();
        let stored = placed.holders.stored.get(id);
        let (before, mut added_by) =
            stored.map_or((None, Some(upload)), |(tweet, upload)| (Some(tweet), *upload));
        // Once it has been uploaded too, it is never dropped unasked.
        if added_by == Some(COLLECTED) && upload != COLLECTED {
            adopted.push(id);
            added_by = None;
        }
        let (after, updates) =
            merged(before, versions, if upload == COLLECTED { Tweet::edited_to } else { Tweet::updated_by });
        let is_changed = before != Some(&after);
        let (inserted, updates) = (u64::from(before.is_none()), if is_changed { updates } else { 0 });
        saved.inserted += inserted;
        saved.updated += updates;
        saved.duplicates += versions.len() as u64 - inserted - updates;
        saved.undated += u64::from(after.created_at.is_none());
        if let Some(before) = before.filter(|_| added_by != Some(upload) && upload != COLLECTED) {
            effects.push((
                id.to_owned(),
                if is_changed { Effect::Replaced(json!(before)) } else { Effect::Repeated },
            ));
        }
        if is_changed
            && before.is_some_and(|before| Tweet { engagement: after.engagement, ..before.clone() } == *after)
        {
            recounted.push((id, after.engagement));
        } else if is_changed {
            removed.extend(before.map(|_| id));
            written.push((after, added_by));
        }
    }
    note_effects(&mut transaction, upload, UploadKind::Tweets, effects).await?;
    update_engagement(&mut transaction, &recounted).await?;
    adopt(&mut transaction, &adopted).await?;
    let rows = written.iter().map(|(tweet, upload)| (tweet.as_ref(), *upload)).collect();
    let recounted = recounted.iter().map(|(id, _)| id.to_string()).chain(liked).collect();
    saved.chunk = Change { written: rows, removed, expired: false, recounted }.commit(transaction).await?;
    saved.merged = Some(written.into_iter().map(|(tweet, _)| tweet.into_owned()).collect());
    Ok(saved)
}

async fn update_engagement(connection: &mut PgConnection, tweets: &[(&str, Engagement)]) -> Result<()> {
    if tweets.is_empty() {
        return Ok(());
    }
    let column = |count: fn(&Engagement) -> Option<u32>| {
        Vec::from_iter(tweets.iter().map(|(_, engagement)| count(engagement).map(i64::from)))
    };
    let query = "UPDATE tweets SET (likes, reposts, replies, quotes) = (new.likes, new.reposts, new.replies, new.quotes)
        FROM unnest($1::text[], $2::bigint[], $3::bigint[], $4::bigint[], $5::bigint[]) AS new (id, likes, reposts, replies, quotes)
        WHERE tweets.id = new.id AND tweets.id = ANY($1)";
    let query = sqlx::query(query).bind(Vec::from_iter(tweets.iter().map(|tweet| tweet.0)));
    let query = query.bind(column(|counts| counts.likes)).bind(column(|counts| counts.reposts));
    let query = query.bind(column(|counts| counts.replies)).bind(column(|counts| counts.quotes));
    query.execute(connection).await.map(drop)
}

/// The tweet after all its uploaded `versions`, and how many of them changed it.
fn merged<'a>(
    stored: Option<&'a Tweet>,
    versions: &'a [Cow<Tweet>],
    update: fn(&Tweet, &Tweet) -> Tweet,
) -> (Cow<'a, Tweet>, u64) {
    let (first, later) = stored.map_or((versions[0].as_ref(), &versions[1..]), |stored| (stored, versions));
    later.iter().fold((Cow::Borrowed(first), 0), |(tweet, updates), later| match update(&tweet, later) {
        updated if updated == *tweet => (tweet, updates),
        updated => (Cow::Owned(updated), updates + 1),
    })
}
