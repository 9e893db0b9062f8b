//! The log of changes to the tweets, which every index and shard follows.

use futures_util::Stream;
use newsecho_core::corpus::Version;
use newsecho_core::records::{Time, Tweet};
use rustc_hash::{FxHashMap, FxHashSet};
use sqlx::postgres::PgRow;
use sqlx::{AssertSqlSafe, Executor, PgExecutor, PgTransaction, Result};

use super::rows::{TWEET_COLUMNS, chunk_of, read_tweet, tweet_rows};
use crate::ingest::UploadId;
use crate::runtime::progress::LATEST_TWEET_VERSION;
use crate::runtime::{Database, from_row};

/// Of the log, whose ids are then held in memory.
const ENTRIES_AT_ONCE: usize = 16;

/// Uploads of new tweets run side by side under a shared lock. Whatever changes stored tweets holds it alone.
pub const SHARED: &str = "BEGIN; SELECT pg_advisory_xact_lock_shared('tweets'::regclass::bigint)";

const ALONE: &str = "BEGIN; SELECT pg_advisory_xact_lock('tweets'::regclass::bigint)";

/// Gives the committed entries their versions. A change to a tweet draws a later chunk than the one that wrote it.
const NUMBER_ENTRIES: &str = "SELECT FROM tweet_head FOR UPDATE;
    WITH numbered AS (
        UPDATE tweet_log SET version = (SELECT version FROM tweet_head) + place
        FROM (SELECT chunk, row_number() OVER (ORDER BY chunk) AS place FROM tweet_log WHERE version IS NULL) AS waiting
        WHERE version IS NULL AND tweet_log.chunk = waiting.chunk RETURNING written, at)
    UPDATE tweet_head SET version = version + entries, tweets = tweets + written, changed_at = greatest(changed_at, at)
    FROM (SELECT count(*) AS entries, sum(written) AS written, max(at) AS at FROM numbered) AS new WHERE entries > 0";

/// A writer holds a lock on its chunk's number until every node of a cluster has committed.
const DRAW_CHUNK: &str = "SELECT chunk FROM nextval('tweet_chunks') AS chunk,
    pg_advisory_xact_lock('tweet_log'::regclass::int, (chunk % 2147483648)::int)";

/// The coordinator shows an entry a moment before the other nodes show its rows.
const AWAIT_CHUNKS: &str = "SELECT pg_advisory_xact_lock_shared(classid::int, objid::int) FROM pg_locks
    WHERE locktype = 'advisory' AND classid = 'tweet_log'::regclass AND objsubid = 2
        AND objid::bigint IN (SELECT chunk % 2147483648 FROM tweet_log WHERE version > $1)";

/// The number of one change to the tweets, which its rows carry.
pub type ChunkNumber = i64;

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
    /// For a transaction that holds the tweets' lock alone. It takes its version at once, since a reader at the version
    /// before must not miss a tweet that it replaces. Gives nothing if the change is empty.
    pub async fn commit(self, mut transaction: PgTransaction<'_>) -> Result<Option<ChunkNumber>> {
        let mut chunk = None;
        if self.written.len() + self.removed.len() + self.recounted.len() > 0 {
            let mut deleted = 0;
            if !self.removed.is_empty() {
                let query = sqlx::query("DELETE FROM tweets WHERE id = ANY($1)").bind(&self.removed);
                deleted = query.execute(&mut *transaction).await?.rows_affected() as i64;
            }
            chunk = Some(self.write(&mut transaction).await?);
            let query = format!("UPDATE tweet_head SET tweets = tweets - {deleted}; {NUMBER_ENTRIES}");
            transaction.execute(AssertSqlSafe(query)).await?;
        }
        transaction.commit().await?;
        Ok(chunk)
    }

    /// For new tweets, under the shared lock. It waits for no other upload, and a reader gives it its version.
    pub async fn commit_beside_others(self, mut transaction: PgTransaction<'_>) -> Result<ChunkNumber> {
        let chunk = self.write(&mut transaction).await?;
        transaction.commit().await.map(|()| chunk)
    }

    async fn write(self, transaction: &mut PgTransaction<'_>) -> Result<ChunkNumber> {
        let chunk = sqlx::query_scalar(DRAW_CHUNK).fetch_one(&mut **transaction).await?;
        let ids = Vec::from_iter(self.written.iter().map(|(tweet, _)| tweet.id.as_str()));
        tweet_rows(self.written, chunk).copy(transaction).await?;
        let query = "INSERT INTO tweet_log (chunk, written, ids, removed, expired, recounted) VALUES ($1, $2, $3, $4, $5, $6)";
        let query = sqlx::query(query).bind(chunk).bind(ids.len() as i64).bind(ids.join("\n"));
        let query = query.bind(self.removed).bind(self.expired).bind(self.recounted);
        query.execute(&mut **transaction).await.map(|_| chunk)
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
    /// Those that wrote tweets.
    chunks: FxHashMap<ChunkNumber, Version>,
    skipped: FxHashSet<Version>,
    snapshot: PgTransaction<'static>,
}

/// The version that has every tweet which has been acknowledged.
pub async fn tweet_version(db: &Database) -> Result<Version> {
    sqlx::query_scalar(LATEST_TWEET_VERSION).fetch_one(db).await
}

/// `since` is a version that was made at `since_at`.
pub async fn tweet_changes(db: &Database, since: Version, since_at: Time) -> Result<TweetChanges> {
    if sqlx::query_scalar("SELECT EXISTS (SELECT FROM tweet_log WHERE version IS NULL)").fetch_one(db).await?
    {
        db.execute(NUMBER_ENTRIES).await?;
    }
    let mut snapshot = db.begin_with("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY").await?;
    let query =
        "SELECT version, coalesce((SELECT at FROM tweet_log WHERE version = tweet_head.version), changed_at),
            coalesce((SELECT at FROM tweet_log WHERE version = $1), changed_at)
        FROM tweet_head";
    let (version, made_at, logged_at): (Version, Time, Time) =
        sqlx::query_as(query).bind(since).fetch_one(&mut *snapshot).await?;
    let log = |since: Version| {
        sqlx::query_as("SELECT chunk, written > 0, version FROM tweet_log WHERE version > $1").bind(since)
    };
    let mut entries: Vec<(Option<ChunkNumber>, bool, Version)> = log(since).fetch_all(&mut *snapshot).await?;
    let from_scratch = entries.len() as i64 != version - since || (since > 0 && logged_at != since_at);
    if from_scratch {
        entries = log(0).fetch_all(&mut *snapshot).await?;
    }
    if db.is_cluster {
        sqlx::query(AWAIT_CHUNKS).bind(if from_scratch { 0 } else { since }).execute(&mut *snapshot).await?;
        db.finish_commits().await?;
    }
    let Removals { deleted, expired, .. } = if from_scratch {
        Removals::default()
    } else {
        removed_between(&mut *snapshot, since, version).await?
    };
    let writing = entries.into_iter().filter(|&(_, has_written, _)| has_written);
    Ok(TweetChanges {
        version,
        made_at,
        from_scratch,
        removed: [deleted, expired].concat(),
        reads_all: from_scratch || since == 0,
        chunks: writing.filter_map(|(chunk, _, version)| Some((chunk?, version))).collect(),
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
    /// Leaves out of `written` a chunk whose tweets the caller has, and gives its version. Nothing, if it is not among the changes.
    pub fn skip(&mut self, chunk: ChunkNumber) -> Option<Version> {
        let version = *self.chunks.get(&chunk).filter(|_| !self.from_scratch)?;
        self.skipped.insert(version);
        self.reads_all = false;
        Some(version)
    }

    /// The ids that `written` may have given although they are new in a later version. A scan meets the uploads that had no
    /// version yet, and on a cluster, whose nodes share no snapshot, also those that came meanwhile.
    pub async fn into_premature(self, db: &Database) -> Result<Vec<String>> {
        self.snapshot.commit().await?;
        if !self.reads_all {
            return Ok(Vec::new());
        }
        let query = "WITH later AS (SELECT ids, removed FROM tweet_log WHERE version > $1 OR version IS NULL)
            SELECT unnest(string_to_array(ids, E'\\n')) FROM later EXCEPT SELECT unnest(removed) FROM later";
        sqlx::query_scalar(query).bind(self.version).fetch_all(db).await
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
                for await tweet in select("true").try_map(read).fetch(&mut *self.snapshot) {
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
