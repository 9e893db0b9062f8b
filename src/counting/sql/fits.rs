//! Reading the stored fits: the open ones, the closed ones that some tweets concern, and which have changed.

use std::ops::Bound;

use newsecho_core::corpus::TweetKey;
use newsecho_core::records::{ArticleKey, Period, Time};
use sqlx::postgres::types::PgRange;
use sqlx::{AssertSqlSafe, Result, Row};

use super::shards::{Shards, shard_of};
use crate::articles::sql::key_numbers;
use crate::runtime::{Database, from_row};

/// All that is stored of a fit but its models.
#[derive(Clone, Copy)]
pub struct FitState {
    pub article: ArticleKey,
    /// The `fits_version` of its shard that it came with.
    pub written: i64,
    pub format: i64,
    pub is_closed: bool,
    /// How many tweets count for the article.
    pub counted: i64,
}

from_row!(FitState { article = |row| row.try_get("article").map(ArticleKey), written, format, is_closed, counted });

const STATES: &str = "SELECT article, written, format, closed IS NOT NULL AS is_closed,
    coalesce((SELECT linked + related FROM counts WHERE article = fits.article), 0) AS counted FROM fits";

/// All the ways in which a step of the tweets can concern a closed article.
#[derive(Default)]
pub struct Reach {
    /// That overlap its window.
    pub periods: Vec<Period>,
    pub linked: Vec<ArticleKey>,
    /// The ids of older tweets that it may count.
    pub tweets: Vec<String>,
    /// Its models may rest on these.
    pub removed: Vec<TweetKey>,
}

pub fn time_range(period: Period) -> PgRange<Time> {
    let bound = |time: Option<Time>, kind: fn(Time) -> Bound<Time>| time.map_or(Bound::Unbounded, kind);
    PgRange { start: bound(period.from, Bound::Included), end: bound(period.to, Bound::Excluded) }
}

impl Shards {
    pub async fn open_fits(&mut self, shards: &[i16]) -> Result<Vec<FitState>> {
        let query = AssertSqlSafe(format!("{STATES} WHERE shard = ANY($1) AND closed IS NULL"));
        sqlx::query_as(query).bind(shards).fetch_all(&mut *self.transaction).await
    }

    pub async fn closed_fits(&mut self, reach: &Reach) -> Result<Vec<FitState>> {
        let query = "SELECT article FROM unnest($1::tstzrange[]) AS period, fits WHERE closed && period
             UNION SELECT article FROM matches WHERE tweet = ANY($2)
             UNION SELECT article FROM unnest($3::bigint[]) AS source, fits WHERE closed IS NOT NULL AND sources @> ARRAY[source]";
        let query =
            sqlx::query_scalar(query).bind(Vec::from_iter(reach.periods.iter().copied().map(time_range)));
        let query = query.bind(&reach.tweets).bind(bytemuck::cast_slice::<_, i64>(&reach.removed));
        let mut reached: Vec<i64> = query.fetch_all(&mut *self.transaction).await?;
        reached.extend(key_numbers(&reach.linked));
        reached.retain(|&key| self.fits_versions.contains_key(&shard_of(ArticleKey(key))));
        if reached.is_empty() {
            return Ok(Vec::new());
        }
        let query = AssertSqlSafe(format!(
            "{STATES} WHERE shard = ANY($1) AND article = ANY($2) AND closed IS NOT NULL"
        ));
        sqlx::query_as(query).bind(self.numbers()).bind(reached).fetch_all(&mut *self.transaction).await
    }

    pub async fn models(&mut self, articles: &[ArticleKey]) -> Result<Vec<(i64, Vec<u8>)>> {
        let query = "SELECT article, models FROM unnest($1::bigint[]) AS wanted JOIN fits ON (shard, article) = (wanted % 16, wanted)";
        sqlx::query_as(query).bind(key_numbers(articles)).fetch_all(&mut *self.transaction).await
    }

    /// Every pass looks at an open fit, so it is remembered that these are due a refit.
    pub async fn reopen(&mut self, articles: &[ArticleKey]) -> Result<()> {
        if !articles.is_empty() {
            let query = "UPDATE fits SET closed = NULL FROM unnest($1::bigint[]) AS wanted WHERE (shard, article) = (wanted % 16, wanted)";
            sqlx::query(query).bind(key_numbers(articles)).execute(&mut *self.transaction).await?;
        }
        Ok(())
    }

    /// How many tweets count for those of these articles that ever had one.
    pub async fn totals(&mut self, articles: &[ArticleKey]) -> Result<Vec<(i64, i64)>> {
        if articles.is_empty() {
            return Ok(Vec::new());
        }
        let query = sqlx::query_as("SELECT article, linked + related FROM counts WHERE article = ANY($1)");
        query.bind(key_numbers(articles)).fetch_all(&mut *self.transaction).await
    }
}

/// An article's models, unless it has changed since they were fitted.
pub async fn current_models(db: &Database, article: ArticleKey, format: i64) -> Result<Option<Vec<u8>>> {
    let query = "SELECT models FROM fits WHERE shard = $3 AND article = $1 AND format = $2
         AND revision = (SELECT revision FROM articles WHERE key = $1)";
    sqlx::query_scalar(query).bind(article.0).bind(format).bind(shard_of(article)).fetch_optional(db).await
}

/// How far the articles and their fits had got at one moment.
pub struct ModelVersions {
    pub revision: i64,
    /// Grows with each deleted article or freed address.
    pub deleted: i64,
    /// Of each shard.
    pub fits: Vec<i64>,
    /// The ids of the articles that have changed, or got a new fit, since the moment that was given.
    pub changed: Vec<String>,
}

from_row!(ModelVersions { revision, deleted, fits, changed });

/// Lists at most `limit` changes.
pub async fn model_versions(
    db: &Database,
    since: Option<&ModelVersions>,
    limit: usize,
) -> Result<ModelVersions> {
    let query = "SELECT revision, last_key - articles AS deleted, ARRAY (SELECT fits_version FROM shards ORDER BY shard) AS fits,
            ARRAY (SELECT id FROM articles WHERE revision > $1 LIMIT $2) AS changed
        FROM catalog_head";
    let query = sqlx::query_as(query).bind(since.map(|since| since.revision)).bind(limit as i64);
    let mut now: ModelVersions = query.fetch_one(db).await?;
    if let Some(since) = since.filter(|since| since.fits != now.fits) {
        db.await_results().await?;
        let of_shard = |(shard, version)| format!("shard = {shard} AND written > {version}");
        let refitted = Vec::from_iter(since.fits.iter().enumerate().map(of_shard)).join(" OR ");
        let query =
            sqlx::query_scalar(AssertSqlSafe(format!("SELECT article FROM fits WHERE {refitted} LIMIT $1")));
        let keys: Vec<i64> =
            query.bind((limit - now.changed.len()) as i64).persistent(false).fetch_all(db).await?;
        let ids = sqlx::query_scalar::<_, String>(
            "SELECT coalesce(id, '') FROM unnest($1::bigint[]) AS key LEFT JOIN articles USING (key)",
        );
        now.changed.extend(ids.bind(keys).fetch_all(db).await?);
    }
    Ok(now)
}
