//! Claiming a sixteenth of the articles. Whoever holds a shard's row is the only writer of its results, and a
//! server that dies lets go with its connection.

use newsecho_core::corpus::Version;
use newsecho_core::records::ArticleKey;
use rustc_hash::FxHashMap;
use serde::Serialize;
use sqlx::{PgTransaction, Result};
use utoipa::ToSchema;

use super::matches::Counts;
use super::specs::{Spec, read_specs};
use crate::articles::sql::key_numbers;
use crate::runtime::{Database, from_row};
use crate::tweets::sql::{Removals, removed_between};

const SHARDS: i16 = 16;

/// After so many failures a refit is set aside, until the article changes or everything is rebuilt.
const MAX_ATTEMPTS: i16 = 3;

pub struct Shard {
    pub number: i16,
    pub matched_through: Version,
    /// Grows whenever one of its fits changes.
    pub fits_version: i64,
    pub transaction: PgTransaction<'static>,
}

/// All the queued requests to refit one article.
#[derive(Debug, Clone)]
pub struct Refit {
    pub article: ArticleKey,
    /// False while it waits for another attempt, or is set aside.
    pub due: bool,
    revision: i64,
    attempts: i16,
}

/// The free shard with work that has waited longest. `review` includes those that may only need refits.
pub async fn claim_shard(db: &Database, review: bool) -> Result<Option<Shard>> {
    let mut transaction = db.begin().await?;
    let query = "SELECT shard, matched_through, fits_version FROM shards
         WHERE CASE WHEN $1 THEN reviewed_through ELSE matched_through END < (SELECT version FROM tweet_head)
             OR EXISTS (SELECT FROM refits WHERE refits.shard = shards.shard AND due_at <= now())
         ORDER BY passed_at LIMIT 1 FOR UPDATE SKIP LOCKED";
    let claimed = sqlx::query_as(query).bind(review).fetch_optional(&mut *transaction).await?;
    Ok(claimed.map(|(number, matched_through, fits_version)| Shard {
        number,
        matched_through,
        fits_version,
        transaction,
    }))
}

/// Has every shard looked over for matchers that are due a refit. It waits for the passes that are running.
pub async fn review_shards(db: &Database) -> Result<()> {
    for shard in 0..SHARDS {
        let query = "UPDATE shards SET reviewed_through = least(reviewed_through, matched_through - 1) WHERE shard = $1";
        sqlx::query(query).bind(shard).execute(db).await?;
    }
    Ok(())
}

impl Shard {
    /// The oldest first.
    pub async fn refits(&mut self) -> Result<Vec<Refit>> {
        let query = "SELECT article, coalesce(min(due_at) <= now(), false), max(revision), min(attempts)
             FROM refits WHERE shard = $1 GROUP BY article ORDER BY max(revision), article";
        let rows: Vec<(i64, bool, i64, i16)> =
            sqlx::query_as(query).bind(self.number).fetch_all(&mut *self.transaction).await?;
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
                "DELETE FROM refits USING unnest($2::bigint[], $3::bigint[]) AS done (article, revision)
                 WHERE shard = $1 AND refits.article = done.article AND refits.revision <= done.revision";
            let (articles, revisions): (Vec<_>, Vec<_>) =
                refits.iter().map(|refit| (refit.article.0, refit.revision)).unzip();
            sqlx::query(query)
                .bind(self.number)
                .bind(articles)
                .bind(revisions)
                .execute(&mut *self.transaction)
                .await?;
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
        let query =
            "INSERT INTO refits (article, revision) SELECT unnest($1::bigint[]), 0 ON CONFLICT DO NOTHING";
        sqlx::query(query).bind(key_numbers(articles)).execute(&mut *self.transaction).await.map(drop)
    }

    pub async fn specs(&mut self, articles: &[ArticleKey]) -> Result<Vec<Spec>> {
        if articles.is_empty() { Ok(Vec::new()) } else { read_specs(&mut self.transaction, articles).await }
    }

    /// Since the shard was last matched, up to a version.
    pub async fn removed_through(&mut self, version: Version) -> Result<Removals> {
        removed_between(&mut *self.transaction, self.matched_through, version).await
    }

    /// `None` stands for models in another format.
    pub async fn models(&mut self, format: i64) -> Result<Vec<(ArticleKey, Option<Vec<u8>>)>> {
        let query = sqlx::query_as(
            "SELECT article, CASE WHEN format = $2 THEN models END FROM fits WHERE shard = $1",
        );
        let rows: Vec<(i64, Option<Vec<u8>>)> =
            query.bind(self.number).bind(format).fetch_all(&mut *self.transaction).await?;
        Ok(rows.into_iter().map(|(article, models)| (ArticleKey(article), models)).collect())
    }

    pub async fn counts(&mut self) -> Result<FxHashMap<ArticleKey, Counts>> {
        let query = sqlx::query_as("SELECT article, linked, related FROM counts WHERE article % 16 = $1");
        let rows: Vec<(i64, i64, i64)> = query.bind(self.number).fetch_all(&mut *self.transaction).await?;
        Ok(rows
            .into_iter()
            .map(|(article, linked, related)| (ArticleKey(article), Counts { linked, related }))
            .collect())
    }

    /// `reviewed` says that no matcher of the shard is due a refit at this version.
    pub async fn commit(mut self, version: Version, reviewed: bool) -> Result<()> {
        let query =
            "UPDATE shards SET matched_through = $2, fits_version = $4, passed_at = clock_timestamp(),
                 reviewed_through = CASE WHEN $3 THEN $2 ELSE least(reviewed_through, $2 - 1) END
             WHERE shard = $1";
        let query = sqlx::query(query).bind(self.number).bind(version).bind(reviewed).bind(self.fits_version);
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
