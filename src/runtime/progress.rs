//! How far the stored data and the background work have got, read in one query.

use std::time::Instant;

use newsecho_core::corpus::Version;

use super::database::mapping::from_row;
use super::database::pool::Database;

/// Counts the uploads that have committed and have yet to be given their versions.
pub const LATEST_TWEET_VERSION: &str =
    "SELECT version + (SELECT count(*) FROM tweet_log WHERE version IS NULL) FROM tweet_head";

const QUERY: &str = "
    WITH RECURSIVE kinds AS (
        SELECT min(kind) AS name FROM jobs
        UNION ALL SELECT (SELECT min(kind) FROM jobs WHERE kind > name) FROM kinds WHERE name IS NOT NULL)
    SELECT articles, tweets + fresh.written AS tweets, version + fresh.entries AS tweet_version,
        revision, revision + fits AS models_version, counts_version,
        matched_through, reviewed_through, tweets_pending + fresh.written AS tweets_pending,
        articles_pending + regroups AS articles_pending, failed_refits,
        oldest_refit, oldest_regroup, newest_regroup,
        date_part('epoch', now() - least(oldest_change, oldest_due, oldest_asked)) AS lag,
        coalesce(date_part('epoch', now() - oldest_change), 0) AS tweets_lag,
        date_part('epoch', clock_timestamp() - greatest(tweet_head.changed_at, fresh.last_at, catalog_head.loaded_at)) AS quiet,
        (SELECT count(*) + count(revoked_at) FROM api_keys) AS keys_version,
        (SELECT coalesce(sum(key), 0)::bigint FROM alerts WHERE enabled) AS alerts_version,
        ARRAY (SELECT name FROM kinds WHERE (SELECT min(due_at) FROM jobs WHERE kind = name) <= now()) AS due_jobs
    FROM tweet_head, catalog_head,
        (SELECT count(*) AS entries, coalesce(sum(written), 0)::bigint AS written, min(at) AS first_at, max(at) AS last_at
         FROM tweet_log WHERE version IS NULL) AS fresh,
        (SELECT min(matched_through) AS matched_through, min(reviewed_through) AS reviewed_through,
             sum(fits_version)::bigint AS fits, sum(matched_through + fits_version)::bigint AS counts_version
         FROM shards) AS shards,
        LATERAL (SELECT coalesce(sum(written), 0)::bigint AS tweets_pending, least(min(at), fresh.first_at) AS oldest_change
                 FROM tweet_log WHERE tweet_log.version > matched_through) AS log,
        (SELECT count(due_at) AS articles_pending, count(*) - count(due_at) AS failed_refits, min(due_at) AS oldest_due,
             min(revision) FILTER (WHERE due_at IS NOT NULL) AS oldest_refit
         FROM refits) AS refits,
        (SELECT count(*) AS regroups, min(revision) AS oldest_regroup, max(revision) AS newest_regroup,
             min(asked_at) AS oldest_asked
         FROM regroups) AS regroups
    LIMIT 1";

pub struct Progress {
    pub articles: i64,
    pub tweets: i64,
    pub tweet_version: Version,
    /// Of the catalog.
    pub revision: i64,
    /// Changes whenever a score may change.
    pub models_version: i64,
    /// Changes whenever a count may change.
    pub counts_version: i64,
    pub keys_version: i64,
    pub alerts_version: i64,
    /// The version of the tweets that all counts show.
    pub matched_through: Version,
    /// The last version at which no matcher was due a refit.
    reviewed_through: Version,
    pub tweets_pending: i64,
    pub articles_pending: i64,
    pub failed_refits: i64,
    /// The revision of the catalog that asked for it.
    pub oldest_refit: Option<i64>,
    /// The same for the articles that wait to be grouped into stories, which comes before their refits.
    pub oldest_regroup: Option<i64>,
    pub newest_regroup: Option<i64>,
    /// The kinds of job of which one is due.
    pub due_jobs: Vec<String>,
    lag: Option<f64>,
    tweets_lag: f64,
    quiet: f64,
    pub read_at: Instant,
}

from_row!(Progress { articles, tweets, tweet_version, revision, models_version, counts_version, keys_version, alerts_version,
    matched_through, reviewed_through, tweets_pending, articles_pending, failed_refits, oldest_refit, oldest_regroup, newest_regroup,
    due_jobs, lag, tweets_lag, quiet,
    read_at = |_| Ok(Instant::now()) });

impl Progress {
    pub async fn read(db: &Database) -> sqlx::Result<Self> {
        let progress = sqlx::query_as(QUERY).fetch_one(db).await?;
        db.await_results().await.map(|()| progress)
    }

    pub fn is_settled(&self) -> bool {
        self.matched_through.min(self.reviewed_through) >= self.tweet_version && self.articles_pending == 0
    }

    /// The age of the oldest change that the counts do not show.
    pub fn lag_seconds(&self) -> f64 {
        self.lag.map_or(0.0, |lag| lag.max(0.0) + self.read_at.elapsed().as_secs_f64())
    }

    /// As the lag, also when all that is left are refits that nobody asked for.
    pub fn waiting_seconds(&self) -> f64 {
        if self.lag.is_some() { self.lag_seconds() } else { self.quiet_seconds() }
    }

    /// How many of the pending tweets came each second.
    pub fn arrival_rate(&self) -> f64 {
        self.tweets_pending as f64 / self.tweets_lag.max(f64::EPSILON)
    }

    /// Since the last upload of tweets or of many articles, on any server.
    pub fn quiet_seconds(&self) -> f64 {
        self.quiet + self.read_at.elapsed().as_secs_f64()
    }

    /// Of two readings that overlap in time, the one that saw more has the higher sum.
    pub fn sum_of_versions(&self) -> i64 {
        self.tweet_version + self.revision + self.counts_version + self.keys_version
    }
}
