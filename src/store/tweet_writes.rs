//! Writing and deleting tweets, each time with an entry in the log.
//!
//! Uploads of new tweets run side by side under a shared lock, and cannot deadlock as their rows go in in one
//! order. Whatever changes stored tweets holds the lock alone.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use sqlx::{PgConnection, PgTransaction};

use super::{Error, Result, Store, tweet_rows, tweets};
use crate::corpus::Version;
use crate::records::Tweet;

const SHARED: &str = "BEGIN; SELECT pg_advisory_xact_lock_shared('tweets'::regclass::bigint)";
const ALONE: &str = "BEGIN; SELECT pg_advisory_xact_lock('tweets'::regclass::bigint)";

/// So many ids tell a repeated upload from a new one, at almost no cost to the new one.
const PROBES: usize = 16;

#[derive(Debug, Clone, Copy, Default)]
pub struct Saved {
    pub inserted: u64,
    pub updated: u64,
    pub duplicates: u64,
    /// `None` if nothing changed.
    pub version: Option<Version>,
}

impl Store {
    /// Saves one chunk in one transaction. `restore` lets deleted ids back in.
    pub async fn save_tweets(&self, tweets: &[Tweet], restore: bool) -> Result<Saved> {
        let mut sorted: Vec<&Tweet> = tweets.iter().collect();
        sorted.sort_by(|a, b| a.id.cmp(&b.id));
        let versions: Vec<&[&Tweet]> = sorted.chunk_by(|a, b| a.id == b.id).collect();
        match self.save_as_new(&versions).await {
            Err(Error::Duplicate) => self.save_over_stored(&versions, restore).await,
            saved => saved,
        }
    }

    async fn save_as_new(&self, versions: &[&[&Tweet]]) -> Result<Saved> {
        let ids = ids(versions);
        let probes: Vec<_> = ids.iter().copied().step_by(ids.len().div_ceil(PROBES).max(1)).collect();
        let mut transaction = self.pool.begin_with(SHARED).await?;
        let query =
            "SELECT EXISTS (SELECT FROM tweets WHERE id = ANY($1)), EXISTS (SELECT FROM deleted_tweets)";
        let (known, any_deleted): (bool, bool) =
            sqlx::query_as(query).bind(probes).fetch_one(&mut *transaction).await?;
        if known || (any_deleted && !deleted_among(&mut transaction, &ids).await?.is_empty()) {
            return Err(Error::Duplicate);
        }
        write(transaction, versions, &HashMap::new(), &HashSet::new()).await
    }

    async fn save_over_stored(&self, versions: &[&[&Tweet]], restore: bool) -> Result<Saved> {
        let ids = ids(versions);
        let mut transaction = self.pool.begin_with(ALONE).await?;
        if restore {
            sqlx::query("DELETE FROM deleted_tweets WHERE id = ANY($1)")
                .bind(&ids)
                .execute(&mut *transaction)
                .await?;
        }
        let deleted = deleted_among(&mut transaction, &ids).await?;
        let stored = tweets::by_ids(&mut *transaction, &ids).await?;
        write(
            transaction,
            versions,
            &stored.iter().map(|tweet| (tweet.id.as_str(), tweet)).collect(),
            &deleted,
        )
        .await
    }

    /// From now on an upload takes these ids for deleted ones.
    pub async fn bar_tweets(&self, ids: &[String]) -> Result<()> {
        let mut transaction = self.pool.begin_with(ALONE).await?;
        let query =
            sqlx::query("INSERT INTO deleted_tweets SELECT unnest($1::text[]) ON CONFLICT DO NOTHING");
        query.bind(ids).execute(&mut *transaction).await?;
        Ok(transaction.commit().await?)
    }

    /// Returns how many were stored. With `for_good`, uploading them again does not bring them back.
    pub async fn delete_tweets(&self, ids: &[String], for_good: bool) -> Result<u64> {
        let mut transaction = self.pool.begin_with(ALONE).await?;
        let query = "WITH gone AS (DELETE FROM tweets WHERE id = ANY($1) RETURNING id),
                 unmarked AS (DELETE FROM labels WHERE tweet IN (SELECT id FROM gone)),
                 noted AS (INSERT INTO deleted_tweets SELECT id FROM gone WHERE $2 ON CONFLICT DO NOTHING)
             SELECT id FROM gone";
        let gone: Vec<String> =
            sqlx::query_scalar(query).bind(ids).bind(for_good).fetch_all(&mut *transaction).await?;
        if !gone.is_empty() {
            commit(transaction, None, &[], &gone.iter().map(String::as_str).collect::<Vec<_>>()).await?;
        }
        Ok(gone.len() as u64)
    }
}

fn ids<'a>(versions: &[&[&'a Tweet]]) -> Vec<&'a str> {
    versions.iter().map(|versions| versions[0].id.as_str()).collect()
}

pub(super) async fn deleted_among(connection: &mut PgConnection, ids: &[&str]) -> Result<HashSet<String>> {
    let query = sqlx::query_scalar("SELECT id FROM deleted_tweets WHERE id = ANY($1)").bind(ids);
    Ok(query.fetch_all(connection).await?.into_iter().collect())
}

async fn write(
    mut transaction: PgTransaction<'_>,
    versions: &[&[&Tweet]],
    stored: &HashMap<&str, &Tweet>,
    deleted: &HashSet<String>,
) -> Result<Saved> {
    let (mut saved, mut written, mut replaced) = (Saved::default(), Vec::new(), Vec::new());
    for versions in versions {
        let id = versions[0].id.as_str();
        let before = stored.get(id).copied();
        let (after, updates) = merged(before, versions);
        if deleted.contains(id) || before == Some(&after) {
            saved.duplicates += versions.len() as u64;
            continue;
        }
        let inserted = u64::from(before.is_none());
        saved.inserted += inserted;
        saved.updated += updates;
        saved.duplicates += versions.len() as u64 - inserted - updates;
        replaced.extend(before.map(|_| id));
        written.push(after);
    }
    if !written.is_empty() {
        let query = "WITH replaced AS (DELETE FROM tweets WHERE id = ANY($1)) SELECT nextval('tweet_chunks')";
        let chunk = sqlx::query_scalar(query).bind(&replaced).fetch_one(&mut *transaction).await?;
        tweet_rows::rows(written.iter().map(Cow::as_ref), chunk).copy(&mut transaction).await?;
        let ids = Vec::from_iter(written.iter().map(|tweet| tweet.id.as_str()));
        saved.version = Some(commit(transaction, Some(chunk), &ids, &replaced).await?);
    }
    Ok(saved)
}

/// The tweet after all its uploaded `versions`, and how many of them changed it.
fn merged<'a>(stored: Option<&'a Tweet>, versions: &[&'a Tweet]) -> (Cow<'a, Tweet>, u64) {
    let (first, later) = stored.map_or((versions[0], &versions[1..]), |stored| (stored, versions));
    later.iter().fold((Cow::Borrowed(first), 0), |(tweet, updates), later| match tweet.updated_by(later) {
        updated if updated == *tweet => (tweet, updates),
        updated => (Cow::Owned(updated), updates + 1),
    })
}

async fn commit(
    mut transaction: PgTransaction<'_>,
    chunk: Option<i64>,
    written: &[&str],
    removed: &[&str],
) -> Result<Version> {
    let query = "WITH head AS (
             UPDATE tweet_head
             SET version = version + 1, tweets = tweets + $2 - cardinality($3), changed_at = clock_timestamp()
             RETURNING version)
         INSERT INTO tweet_log (version, chunk, written, removed, ids) SELECT version, $1, $2, $3, $4 FROM head
         RETURNING version";
    let query = sqlx::query_scalar(query)
        .bind(chunk)
        .bind(written.len() as i64)
        .bind(removed)
        .bind(written.join("\n"));
    let version = query.fetch_one(&mut *transaction).await?;
    transaction.commit().await?;
    Ok(version)
}
