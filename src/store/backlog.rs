//! How far the background work has got.

use serde::Serialize;
use utoipa::ToSchema;

use super::{Result, Store};
use crate::corpus::Version;

#[derive(Debug, Clone, Copy, Default, sqlx::FromRow)]
pub struct Backlog {
    pub articles: i64,
    pub tweets: i64,

    /// Grows whenever a score may change.
    pub models_version: i64,
    pub unmatched: bool,
    /// Some matchers may be due a refit.
    pub unreviewed: bool,
    pub tweets_pending: i64,
    pub articles_pending: i64,
    pub failed_jobs: i64,
    /// The age of the oldest change that the counts do not show.
    pub lag_seconds: f64,
    /// Since the last upload of tweets or of many articles.
    pub quiet_seconds: f64,
}

impl Backlog {
    pub fn is_settled(&self) -> bool {
        !self.unmatched && !self.unreviewed && self.articles_pending == 0
    }
}

#[derive(Debug, Serialize, ToSchema, sqlx::FromRow)]
pub struct FailedJob {
    /// Null if the article has been deleted.
    pub article: Option<String>,
    pub error: String,
}

impl Store {
    pub async fn backlog(&self) -> Result<Backlog> {
        let query = "SELECT articles, tweets, revision + fits AS models_version,
                 matched < version AS unmatched, reviewed < version AS unreviewed,
                 tweets_pending, articles_pending, failed_jobs,
                 greatest(0, date_part('epoch', now() - least(oldest_change, oldest_job))) AS lag_seconds,
                 date_part('epoch', clock_timestamp() - greatest(tweet_head.changed_at, catalog_head.loaded_at)) AS quiet_seconds
             FROM tweet_head, catalog_head,
                 (SELECT min(matched_through) AS matched, min(reviewed_through) AS reviewed,
                     sum(fits_version)::bigint AS fits FROM shards) AS progress,
                 LATERAL (SELECT coalesce(sum(written), 0)::bigint AS tweets_pending, min(at) AS oldest_change
                     FROM tweet_log WHERE tweet_log.version > matched) AS log,
                 (SELECT count(due_at) AS articles_pending, count(*) - count(due_at) AS failed_jobs, min(due_at) AS oldest_job
                     FROM jobs) AS queue
             LIMIT 1";
        Ok(sqlx::query_as(query).fetch_one(&self.pool).await?)
    }

    /// Whether the counts show the tweets up to `version`, and the articles up to `revision`.
    pub async fn has_matched(&self, version: Version, revision: i64) -> Result<bool> {
        let query = "SELECT min(matched_through) >= $1
                 AND NOT EXISTS (SELECT FROM jobs WHERE revision <= $2 AND due_at IS NOT NULL) FROM shards";
        Ok(sqlx::query_scalar(query).bind(version).bind(revision).fetch_one(&self.pool).await?)
    }

    pub async fn failed_jobs(&self, limit: usize) -> Result<Vec<FailedJob>> {
        let query = "SELECT id AS article, error FROM jobs LEFT JOIN articles ON key = jobs.article
             WHERE due_at IS NULL ORDER BY jobs.article LIMIT $1";
        Ok(sqlx::query_as(query).bind(limit as i64).fetch_all(&self.pool).await?)
    }
}
