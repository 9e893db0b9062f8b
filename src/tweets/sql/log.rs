//! The log of changes to the tweets, which every index and shard follows.

use futures_util::Stream;
use newsecho_core::corpus::Version;
use newsecho_core::records::{Time, Tweet};
use rustc_hash::{FxHashMap, FxHashSet};
use sqlx::postgres::PgRow;
use sqlx::{AssertSqlSafe, PgExecutor, PgTransaction, Result};

use super::rows::{TWEET_COLUMNS, chunk_of, read_tweet, tweet_rows};
use crate::ingest::UploadId;
use crate::runtime::{Database, from_row};

/// Of the log, whose ids are then held in memory.
const ENTRIES_AT_ONCE: usize = 16;

/// Uploads of new tweets run side by side under a shared lock. Whatever changes stored tweets holds it alone.
pub const SHARED: &str = "BEGIN; SELECT pg_advisory_xact_lock_shared('tweets'::regclass::bigint)";

const ALONE: &str = "BEGIN; SELECT pg_advisory_xact_lock('tweets'::regclass::bigint)";

/// Writers share this one from when they draw their chunk's number until every node of a cluster has committed.
const NO_WRITER: &str = "BEGIN; SELECT pg_advisory_xact_lock('tweet_log'::regclass::bigint)";

/// For whatever changes stored tweets.
pub async fn begin_alone(db: &Database) -> Result<PgTransaction<'static>> {
    db.finish_commits().await?;
    db.begin_with(ALONE).await
}

/// One change to the tweets, and so one entry in the log.
#[derive(Default)]
pub struct Change<'a> {
    /// Each with the upload that added it.
    pub written: Vec<(&'a Tweet, Option<UploadId>)>,
    /// Stored or expired ones that leave, or that a written one replaces.
    pub removed: Vec<&'a str>,
    /// They leave for their age.
    pub expired: bool,
    /// Only their likes and the like have changed, which no index and no matcher reads.
    pub recounted: Vec<String>,
}

impl Change<'_> {
    /// Returns the new version, unless the change is empty.
    pub async fn commit(self, mut transaction: PgTransaction<'_>) -> Result<Option<Version>> {
        let mut version = None;
        if self.written.len() + self.removed.len() + self.recounted.len() > 0 {
            let query = "SELECT nextval('tweet_chunks') FROM pg_advisory_xact_lock_shared('tweet_log'::regclass::bigint)";
            let (chunk, mut deleted): (i64, _) =
                (sqlx::query_scalar(query).fetch_one(&mut *transaction).await?, 0);
            if !self.removed.is_empty() {
                let query = sqlx::query("DELETE FROM tweets WHERE id = ANY($1)").bind(&self.removed);
                deleted = query.execute(&mut *transaction).await?.rows_affected() as i64;
            }
            let ids = Vec::from_iter(self.written.iter().map(|(tweet, _)| tweet.id.as_str()));
            tweet_rows(self.written, chunk).copy(&mut transaction).await?;
            let query = "WITH head AS (
                     UPDATE tweet_head
                     SET version = version + 1, tweets = tweets + $2 - $6, changed_at = clock_timestamp()
                     RETURNING version)
                 INSERT INTO tweet_log (version, chunk, written, removed, ids, expired, recounted)
                 SELECT version, $1, $2, $3, $4, $5, $7 FROM head RETURNING version";
            let query =
                sqlx::query_scalar(query).bind((!ids.is_empty()).then_some(chunk)).bind(ids.len() as i64);
            let query = query
                .bind(self.removed)
                .bind(ids.join("\n"))
                .bind(self.expired)
                .bind(deleted)
                .bind(self.recounted);
            version = Some(query.fetch_one(&mut *transaction).await?);
        }
        transaction.commit().await?;
        Ok(version)
    }
}

/// The ids of the tweets that left between two versions.
#[derive(Default)]
pub struct Removals {
    /// Or replaced.
    pub deleted: Vec<String>,
    pub expired: Vec<String>,
    /// They stay, with other engagement.
    pub recounted: Vec<String>,
    /// The time of the newest tweet that has ever expired.
    pub expired_through: Option<Time>,
    /// And that of the oldest, if it is known.
    pub expired_from: Option<Time>,
}

from_row!(Removals { deleted, expired, recounted, expired_through, expired_from });

/// What happened to the tweets since some version, all as of one moment.
pub struct TweetChanges {
    pub version: Version,
    pub made_at: Time,
    /// The log does not reach back that far, or tells another history, so `written` gives every tweet.
    pub from_scratch: bool,
    pub removed: Vec<String>,
    /// Every tweet is wanted, so one scan beats looking each up.
    reads_all: bool,
    chunks: FxHashMap<i64, Version>,
    /// From this number on, chunks are of later versions.
    next_chunk: i64,
    skipped: FxHashSet<Version>,
    snapshot: PgTransaction<'static>,
}

pub async fn tweet_version(db: &Database) -> Result<Version> {
    sqlx::query_scalar("SELECT version FROM tweet_head").fetch_one(db).await
}

/// `since` is a version that was made at `since_at`.
pub async fn tweet_changes(db: &Database, since: Version, since_at: Time) -> Result<TweetChanges> {
    // A snapshot holds on the coordinator alone. So it is taken between writes, and later chunks are told by their numbers.
    let (mut pause, mut next_chunk) = (None, i64::MAX);
    if db.is_cluster {
        let pause = pause.insert(db.begin_with(NO_WRITER).await?);
        next_chunk = sqlx::query_scalar("SELECT nextval('tweet_chunks')").fetch_one(&mut **pause).await?;
    }
    let mut snapshot = db.begin_with("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY").await?;
    let query =
        "SELECT version, coalesce((SELECT at FROM tweet_log WHERE version = tweet_head.version), changed_at),
            coalesce((SELECT at FROM tweet_log WHERE version = $1), changed_at)
        FROM tweet_head";
    let (version, made_at, logged_at): (Version, Time, Time) =
        sqlx::query_as(query).bind(since).fetch_one(&mut *snapshot).await?;
    if let Some(pause) = pause {
        pause.commit().await?;
        db.finish_commits().await?;
    }
    let log = |since: Version| {
        sqlx::query_as("SELECT version, chunk FROM tweet_log WHERE version > $1").bind(since)
    };
    let mut entries: Vec<(Version, Option<i64>)> = log(since).fetch_all(&mut *snapshot).await?;
    let from_scratch = entries.len() as i64 != version - since || (since > 0 && logged_at != since_at);
    if from_scratch {
        entries = log(0).fetch_all(&mut *snapshot).await?;
    }
    let Removals { deleted, expired, .. } = if from_scratch {
        Removals::default()
    } else {
        removed_between(&mut *snapshot, since, version).await?
    };
    let chunks = entries.into_iter().filter_map(|(version, chunk)| Some((chunk?, version))).collect();
    Ok(TweetChanges {
        version,
        made_at,
        from_scratch,
        removed: [deleted, expired].concat(),
        reads_all: from_scratch || since == 0,
        chunks,
        next_chunk,
        skipped: FxHashSet::default(),
        snapshot,
    })
}

/// Forgets entries before `kept` that every shard has seen. An index that has slept for an hour loads anew.
pub async fn prune_tweet_log(db: &Database, kept: Version) -> Result<()> {
    let query = "DELETE FROM tweet_log WHERE version < least($1, (SELECT min(matched_through) FROM shards),
         (SELECT coalesce(max(version), 0) FROM tweet_log WHERE at < now() - interval '1 hour'))";
    sqlx::query(query).bind(kept).execute(db).await.map(drop)
}

impl TweetChanges {
    /// Leaves out of `written` a version whose tweets the caller has. Not after `from_scratch`.
    pub fn skip(&mut self, version: Version) {
        self.skipped.insert(version);
        self.reads_all = false;
    }

    /// Each tweet with the version that wrote it, or 0 if that is older than the log.
    pub fn written(&mut self) -> impl Stream<Item = Result<(Tweet, Version)>> {
        async_stream::try_stream! {
            let read = |row: PgRow| {
                let version = self.chunks.get(&chunk_of(&row)?).copied().unwrap_or_default();
                Ok((read_tweet(&row)?, version))
            };
            let select = |condition| sqlx::query(AssertSqlSafe(format!("SELECT {TWEET_COLUMNS} FROM tweets WHERE {condition}")));
            if self.reads_all {
                for await tweet in select("chunk < $1").bind(self.next_chunk).try_map(read).fetch(&mut *self.snapshot) {
                    yield tweet?;
                }
                return;
            }
            let wanted = self.chunks.iter().filter(|(_, version)| !self.skipped.contains(version));
            let (chunks, versions): (Vec<i64>, Vec<Version>) = wanted.unzip();
            for (chunks, versions) in chunks.chunks(ENTRIES_AT_ONCE).zip(versions.chunks(ENTRIES_AT_ONCE)) {
                let logged = sqlx::query_scalar("SELECT ids FROM tweet_log WHERE version = ANY($1)").bind(versions);
                let logged: Vec<String> = logged.fetch_all(&mut *self.snapshot).await?;
                let ids = Vec::from_iter(logged.iter().flat_map(|ids| ids.lines()));
                let query = select("id = ANY($1) AND chunk = ANY($2)").bind(ids).bind(chunks);
                for await tweet in query.try_map(read).fetch(&mut *self.snapshot) {
                    yield tweet?;
                }
            }
        }
    }
}

pub async fn removed_between(
    executor: impl PgExecutor<'_>,
    after: Version,
    through: Version,
) -> Result<Removals> {
    let query = "SELECT coalesce(array_agg(id) FILTER (WHERE NOT expired), '{}') AS deleted,
             coalesce(array_agg(id) FILTER (WHERE expired), '{}') AS expired, (SELECT expired_through FROM tweet_head),
             (SELECT expired_from FROM tweet_head),
             ARRAY (SELECT DISTINCT unnest(recounted) FROM tweet_log WHERE version > $1 AND version <= $2) AS recounted
         FROM tweet_log, unnest(removed) AS id WHERE version > $1 AND version <= $2";
    sqlx::query_as(query).bind(after).bind(through).fetch_one(executor).await
}
