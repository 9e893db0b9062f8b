//! Giving each uploaded post the id under which it is stored, so that none replaces another.

use std::borrow::Cow;

use newsecho_core::records::collision::{Holder, Origin, displaced, is_universal, spare_id};
use newsecho_core::records::{Tombstone, Tweet, TweetId};
use rustc_hash::{FxHashMap, FxHashSet};
use sqlx::postgres::PgRow;
use sqlx::{AssertSqlSafe, PgConnection, PgTransaction, Result, Row};

use super::log::Change;
use super::rows::{TWEET_COLUMNS, read_tweet};
use super::tombstones;
use crate::ingest::UploadId;
use crate::runtime::undecodable;

/// From the ids that a file gave to those that its posts got instead.
pub type Renamed = FxHashMap<TweetId, TweetId>;

/// What has each of the ids that were looked up.
#[derive(Default)]
pub struct Holders {
    /// Each with the upload that added it.
    pub stored: FxHashMap<String, (Tweet, Option<UploadId>)>,
    gone: FxHashMap<String, Tombstone>,
    asked: FxHashSet<String>,
}

impl Holders {
    pub async fn look_up(&mut self, connection: &mut PgConnection, mut ids: Vec<&str>) -> Result<()> {
        ids.retain(|&id| self.asked.insert(id.to_owned()));
        if !ids.is_empty() {
            let query =
                AssertSqlSafe(format!("SELECT {TWEET_COLUMNS}, upload FROM tweets WHERE id = ANY($1)"));
            let read = |row: PgRow| Ok((read_tweet(&row)?, row.try_get("upload")?));
            let rows = sqlx::query(query).bind(&ids).try_map(read).fetch_all(&mut *connection).await?;
            self.stored.extend(rows.into_iter().map(|row| (row.0.id.to_string(), row)));
            self.gone.extend(tombstones::of_ids(connection, &ids).await?);
        }
        Ok(())
    }

    /// Commits the stored ones as they now are.
    pub async fn write_back(&self, transaction: PgTransaction<'_>) -> Result<()> {
        let written = self.stored.values().map(|(tweet, upload)| (tweet, *upload)).collect();
        let removed = self.stored.keys().map(String::as_str).collect();
        Change { written, removed, ..Change::default() }.commit(transaction).await.map(drop)
    }

    pub fn expired(&self) -> Vec<&str> {
        self.gone.iter().filter(|(_, tombstone)| tombstone.expired).map(|(id, _)| id.as_str()).collect()
    }

    fn of(&self, id: &str) -> Option<Holder<'_>> {
        let stored = self.stored.get(id).map(|(tweet, _)| Holder::Stored(tweet));
        stored.or_else(|| self.gone.get(id).copied().map(Holder::Gone))
    }
}

pub struct Placed<'a> {
    pub tweets: Vec<Cow<'a, Tweet>>,
    pub holders: Holders,
    /// How many got a spare id.
    pub displaced: u64,
}

/// The caller holds the tweets' lock alone. `renamed` goes from one chunk of a file to the next.
pub async fn place<'a>(
    connection: &mut PgConnection,
    tweets: &'a [Tweet],
    origins: &[Origin],
    renamed: &mut Renamed,
) -> Result<Placed<'a>> {
    let (mut tweets, mut origins) = (Vec::from_iter(tweets.iter().map(Cow::Borrowed)), origins.to_vec());
    let known = written_before(connection, &origins).await?;
    for (tweet, origin) in tweets.iter_mut().zip(&mut origins) {
        if let Some(id) = origin.written.and_then(|hash| known.get(&hash)) {
            (tweet.to_mut().id, origin.written) = (id.clone(), None);
        }
    }

    let mut holders = Holders::default();
    holders.look_up(connection, ids(&tweets)).await?;
    let may_be_displaced = |tweet: &&Cow<Tweet>| match holders.of(tweet.id.as_str()) {
        Some(Holder::Stored(held)) => (&held.text, &held.author) != (&tweet.text, &tweet.author),
        _ => !is_universal(&tweet.id),
    };
    let spares = Vec::from_iter(tweets.iter().filter(may_be_displaced).map(|tweet| spare_id(tweet)));
    holders.look_up(connection, spares.iter().map(TweetId::as_str).collect()).await?;
    let posts = Vec::from_iter(tweets.iter().map(Cow::as_ref).zip(origins.iter().copied()));
    let verdicts = displaced(&posts, |id| holders.of(id));

    for (tweet, _) in tweets.iter_mut().zip(&verdicts).filter(|(_, is_displaced)| **is_displaced) {
        let spare = spare_id(tweet);
        renamed.insert(std::mem::replace(&mut tweet.to_mut().id, spare.clone()), spare);
    }
    for tweet in tweets.iter_mut().filter(|_| !renamed.is_empty()) {
        let Tweet { retweet_of, reply_to, quote_of, .. } = tweet.to_mut();
        for parent in [retweet_of, reply_to, quote_of].into_iter().flatten() {
            *parent = renamed.get(parent).unwrap_or(parent).clone();
        }
    }
    holders.look_up(connection, ids(&tweets)).await?;
    note_written(connection, &tweets, &origins).await?;
    Ok(Placed { tweets, holders, displaced: verdicts.into_iter().map(u64::from).sum() })
}

pub fn ids<'a>(tweets: &'a [Cow<Tweet>]) -> Vec<&'a str> {
    tweets.iter().map(|tweet| tweet.id.as_str()).collect()
}

async fn written_before(
    connection: &mut PgConnection,
    origins: &[Origin],
) -> Result<FxHashMap<i64, TweetId>> {
    let hashes = Vec::from_iter(origins.iter().filter_map(|origin| origin.written));
    if hashes.is_empty() {
        return Ok(FxHashMap::default());
    }
    let query = sqlx::query_as("SELECT hash, tweet FROM written_records WHERE hash = ANY($1)").bind(hashes);
    let read = |(hash, id): (i64, String)| Ok((hash, TweetId::new(id).map_err(undecodable)?));
    query.fetch_all(connection).await?.into_iter().map(read).collect()
}

async fn note_written(
    connection: &mut PgConnection,
    tweets: &[Cow<'_, Tweet>],
    origins: &[Origin],
) -> Result<()> {
    let written = origins.iter().zip(ids(tweets)).filter_map(|(origin, id)| Some((origin.written?, id)));
    let (hashes, ids): (Vec<_>, Vec<_>) = written.unzip();
    if !hashes.is_empty() {
        let query = "INSERT INTO written_records SELECT * FROM unnest($1::bigint[], $2::text[]) ON CONFLICT DO NOTHING";
        sqlx::query(query).bind(hashes).bind(ids).execute(connection).await?;
    }
    Ok(())
}
