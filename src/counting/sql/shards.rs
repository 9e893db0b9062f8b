//! Dividing and claiming shards, each a sixteenth of the articles. Whoever holds a shard's row is the only writer of its results, and a
//! server that dies lets go with its connection.

use newsecho_core::corpus::Version;
use newsecho_core::records::ArticleKey;
use rustc_hash::FxHashMap;
use serde::Serialize;
use sqlx::{AssertSqlSafe, PgTransaction, Result};
use utoipa::ToSchema;

use super::specs::{Spec, read_specs};
use crate::articles::sql::key_numbers;
use crate::runtime::progress::LATEST_TWEET_VERSION;
use crate::runtime::workers::place_among_matchers;
use crate::runtime::{Database, from_row};
use crate::tweets::sql::{Removals, removed_between};

pub const SHARDS: i16 = 16;

/// After so many failures a refit is set aside, until the article changes or everything is rebuilt.
const MAX_ATTEMPTS: i16 = 3;

/// Some shards whose counts show the same version of the tweets.
pub struct Shards {
    pub matched_through: Version,
    /// By the shard's number. It grows whenever one of its fits changes.
    pub fits_versions: FxHashMap<i16, i64>,
    pub transaction: PgTransaction<'static>,
}

pub fn shard_of(article: ArticleKey) -> i16 {
    (article.0 % i64::from(SHARDS)) as i16
}

/// All the queued requests to refit one article.
#[derive(Debug, Clone)]
pub struct Refit {
    pub article: ArticleKey,
    /// False while it waits for another attempt, or is set aside.
    pub due: bool,
    pub revision: i64,
    attempts: i16,
}

/// The shards whose articles this server holds and matches. Two servers may differ on it for a moment, which their locks make safe.
pub async fn own_shards(db: &Database) -> Result<Vec<i16>> {
    let (place, servers) = place_among_matchers(db).await?;
    Ok((0..SHARDS).filter(|&shard| i64::from(shard) % servers == place).collect())
}

/// Up to `most` free shards with work, from the one that has waited longest. `review` includes those that may only need refits.
/// With `help`, it also takes other servers' shards that have waited well longer than any of `own`.
pub async fn claim_shards(
    db: &Database,
    own: &[i16],
    help: bool,
    review: bool,
    most: i16,
) -> Result<Option<Shards>> {
    let mut transaction = db.begin().await?;
    let has_work = format!(
        "(CASE WHEN $1 THEN reviewed_through ELSE matched_through END < ({LATEST_TWEET_VERSION})
            OR EXISTS (SELECT FROM refits WHERE refits.shard = shards.shard AND due_at <= now()))"
    );
    let query = format!(
        "SELECT shard, matched_through, fits_version FROM shards
         WHERE {has_work} AND (shard = ANY($3) OR $4 AND passed_at < ALL (
             SELECT passed_at - interval '5 seconds' FROM shards WHERE shard = ANY($3) AND {has_work}))
         ORDER BY passed_at LIMIT $2 FOR UPDATE SKIP LOCKED"
    );
    let query = sqlx::query_as(AssertSqlSafe(query)).bind(review).bind(most).bind(own).bind(help);
    let claimed: Vec<(i16, Version, i64)> = query.fetch_all(&mut *transaction).await?;
    if !claimed.is_empty() {
        db.finish_commits().await?;
    }
    Ok(claimed.first().map(|&(_, matched_through, _)| {
        let alike = claimed.iter().filter(|shard| shard.1 == matched_through);
        Shards {
            matched_through,
            fits_versions: alike.map(|shard| (shard.0, shard.2)).collect(),
            transaction,
        }
    }))
}

/// Has every shard looked over for matchers that are due a refit. It waits for the passes that are running.
/// `has_encoder` also opens the closed fits that were made without one.
pub async fn review_shards(db: &Database, has_encoder: bool) -> Result<()> {
    for shard in 0..SHARDS {
        let mut transaction = db.begin().await?;
        let query = "UPDATE shards SET reviewed_through = least(reviewed_through, matched_through - 1), fits_version = fits_version + 1
            WHERE shard = $1";
        sqlx::query(query).bind(shard).execute(&mut *transaction).await?;
        let query =
            "UPDATE fits SET closed = NULL WHERE $2 AND shard = $1 AND by_words AND closed IS NOT NULL";
        sqlx::query(query).bind(shard).bind(has_encoder).execute(&mut *transaction).await?;
        transaction.commit().await?;
    }
    Ok(())
}

impl Shards {
    pub fn numbers(&self) -> Vec<i16> {
        self.fits_versions.keys().copied().collect()
    }

    /// The oldest first.
    pub async fn refits(&mut self) -> Result<Vec<Refit>> {
        let query = "SELECT article, coalesce(min(due_at) <= now(), false), max(revision), min(attempts)
             FROM refits WHERE shard = ANY($1) GROUP BY article ORDER BY max(revision), article";
        let rows: Vec<(i64, bool, i64, i16)> =
            sqlx::query_as(query).bind(self.numbers()).fetch_all(&mut *self.transaction).await?;
        let refit = |(article, due, revision, attempts)| Refit {
            article: ArticleKey(article),
            due,
            revision,
            attempts,
        };
        Ok(rows.into_iter().map(refit).collect())
    }

    /// Revisions commit in order, so a request that came after `refits` was read has a higher one, and stays.
    pub async fn finish_refits(&mut self, refits: &[&Refit]) -> Result<()> {
        if !refits.is_empty() {
            let query =
                "DELETE FROM refits USING unnest($1::bigint[], $2::bigint[]) AS done (article, revision)
                 WHERE shard = done.article % 16 AND refits.article = done.article AND refits.revision <= done.revision";
            let (articles, revisions): (Vec<_>, Vec<_>) =
                refits.iter().map(|refit| (refit.article.0, refit.revision)).unzip();
            sqlx::query(query).bind(articles).bind(revisions).execute(&mut *self.transaction).await?;
        }
        Ok(())
    }

    /// Queues an article whose work failed for a full recount, a second later for each failure so far.
    pub async fn postpone(&mut self, article: ArticleKey, refit: Option<&Refit>, error: &str) -> Result<()> {
        self.finish_refits(refit.as_slice()).await?;
        let query = "INSERT INTO refits (article, revision, attempts, error, due_at)
             VALUES ($1, 0, $2, $3, CASE WHEN $2 < $4 THEN now() + $2 * interval '1 second' END)";
        let attempts = refit.map_or(1, |refit| refit.attempts.saturating_add(1));
        sqlx::query(query)
            .bind(article.0)
            .bind(attempts)
            .bind(error)
            .bind(MAX_ATTEMPTS)
            .execute(&mut *self.transaction)
            .await?;
        Ok(())
    }

    pub async fn queue(&mut self, articles: &[ArticleKey]) -> Result<()> {
        if articles.is_empty() {
            return Ok(());
        }
        let query =
            "INSERT INTO refits (article, revision) SELECT unnest($1::bigint[]), 0 ON CONFLICT DO NOTHING";
        sqlx::query(query).bind(key_numbers(articles)).execute(&mut *self.transaction).await.map(drop)
    }

    pub async fn specs(&mut self, articles: &[ArticleKey]) -> Result<Vec<Spec>> {
        if articles.is_empty() { Ok(Vec::new()) } else { read_specs(&mut self.transaction, articles).await }
    }

    /// Since the shards were last matched, up to a version.
    pub async fn removed_through(&mut self, version: Version) -> Result<Removals> {
        removed_between(&mut *self.transaction, self.matched_through, version).await
    }

    /// `unreviewed` are the shards that have a matcher which is due a refit at this version.
    pub async fn commit(mut self, version: Version, unreviewed: &[i16]) -> Result<()> {
        let query =
            "UPDATE shards SET matched_through = $1, fits_version = claimed.fits_version, passed_at = clock_timestamp(),
                 reviewed_through = CASE WHEN shard = ANY($2) THEN least(reviewed_through, $1 - 1) ELSE $1 END
             FROM unnest($3::smallint[], $4::bigint[]) AS claimed (number, fits_version),
                 pg_advisory_xact_lock_shared('shards'::regclass::bigint)
             WHERE shard = number";
        let (numbers, fits_versions): (Vec<i16>, Vec<i64>) = self.fits_versions.into_iter().unzip();
        let query = sqlx::query(query).bind(version).bind(unreviewed).bind(numbers).bind(fits_versions);
        query.execute(&mut *self.transaction).await?;
        self.transaction.commit().await
    }
}

#[derive(Debug, Serialize, ToSchema)]
pub struct FailedJob {
    /// Null if the article has been deleted.
    pub article: Option<String>,
    pub error: String,
}

from_row!(FailedJob { article, error });

pub async fn failed_refits(db: &Database, limit: usize) -> Result<Vec<FailedJob>> {
    let query = "SELECT id AS article, error FROM refits LEFT JOIN articles ON key = refits.article
        WHERE due_at IS NULL ORDER BY refits.article LIMIT $1";
    sqlx::query_as(query).bind(limit as i64).fetch_all(db).await
}
