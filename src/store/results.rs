//! Writing what a pass over a shard found: models, matches and counts, which change together.

use sqlx::{Acquire, PgConnection};

use super::copy::Rows;
use super::matches::{self, Batch, Match};
use super::{Result, Shard, Store};
use crate::records::ArticleKey;

pub struct StoredFit {
    /// The article's, when it was fitted.
    pub revision: i64,
    pub format: i64,
    pub models: Vec<u8>,
}

pub enum Outcome {
    /// New models, and all the article's matches.
    Refitted(StoredFit, Vec<Match>),
    /// More matches, by the same models.
    Extended(Vec<Match>),
    Deleted,
}

impl Store {
    /// An article's models, unless it has changed since they were fitted.
    pub async fn current_models(&self, article: ArticleKey, format: i64) -> Result<Option<Vec<u8>>> {
        let query =
            "SELECT models FROM fits JOIN articles ON key = article AND articles.revision = fits.revision
             WHERE shard = ($1 % 16)::smallint AND article = $1 AND format = $2";
        Ok(sqlx::query_scalar(query).bind(article.0).bind(format).fetch_optional(&self.pool).await?)
    }
}

impl Shard {
    /// Takes tweets out of the shard's matches and counts.
    pub async fn uncount(&mut self, tweets: &[String]) -> Result<()> {
        if !tweets.is_empty() {
            let query = "WITH gone AS (
                     DELETE FROM matches WHERE tweet = ANY($2) AND article % 16 = $1 RETURNING article, linked)
                 UPDATE counts SET linked = counts.linked - less.linked, related = counts.related - less.related,
                     stamp = DEFAULT, epoch = DEFAULT
                 FROM (SELECT article, count(*) FILTER (WHERE linked) AS linked, count(*) FILTER (WHERE NOT linked) AS related
                     FROM gone GROUP BY article) AS less
                 WHERE counts.article = less.article";
            sqlx::query(query).bind(self.number).bind(tweets).execute(&mut *self.transaction).await?;
        }
        Ok(())
    }

    /// Writes all the outcomes or, on an error, none, and leaves the shard usable.
    pub async fn write(&mut self, outcomes: &[(ArticleKey, Outcome)]) -> Result<()> {
        if outcomes.is_empty() {
            return Ok(());
        }
        let replaced = outcomes.iter().filter(|(_, outcome)| !matches!(outcome, Outcome::Extended(_)));
        let replaced: Vec<i64> = replaced.map(|(article, _)| article.0).collect();
        let mut savepoint = self.transaction.begin().await?;
        if !replaced.is_empty() {
            let query = "WITH unfitted AS (DELETE FROM fits WHERE shard = $1 AND article = ANY($2)),
                     uncounted AS (DELETE FROM counts WHERE article = ANY($2) RETURNING article)
                 DELETE FROM matches WHERE article = ANY (ARRAY (SELECT article FROM uncounted))";
            sqlx::query(query).bind(self.number).bind(&replaced).execute(&mut *savepoint).await?;
        }
        insert(&mut savepoint, outcomes, self.matched_through + 1).await?;
        savepoint.commit().await?;
        self.fits_version += i64::from(!replaced.is_empty());
        Ok(())
    }
}

async fn insert(connection: &mut PgConnection, outcomes: &[(ArticleKey, Outcome)], added: i64) -> Result<()> {
    let mut fits = Rows::new("fits", "article, revision, format, models");
    let mut batches: Vec<Batch> = Vec::new();
    for (article, outcome) in outcomes {
        match outcome {
            Outcome::Refitted(fit, matches) => {
                fits.row().value(article.0).value(fit.revision).value(fit.format).value(&fit.models);
                batches.push((*article, matches, None));
            }
            Outcome::Extended(matches) => batches.push((*article, matches, Some(added))),
            Outcome::Deleted => {}
        }
    }
    fits.copy(connection).await?;
    batches.retain(|(_, matches, _)| !matches.is_empty());
    if batches.is_empty() {
        return Ok(());
    }
    matches::rows(&batches).copy(connection).await?;
    add_to_counts(connection, &batches).await
}

async fn add_to_counts(connection: &mut PgConnection, batches: &[Batch<'_>]) -> Result<()> {
    let each =
        |figure: fn(&[Match]) -> Option<i64>| Vec::from_iter(batches.iter().map(|batch| figure(batch.1)));
    let query = "INSERT INTO counts (article, linked, related, first_at, last_at)
         SELECT article, linked, total - linked, first_at, last_at
         FROM unnest($1::bigint[], $2::bigint[], $3::bigint[], $4::bigint[], $5::bigint[])
             AS found (article, linked, total, first_at, last_at)
         ON CONFLICT (article) DO UPDATE
         SET linked = counts.linked + excluded.linked, related = counts.related + excluded.related, stamp = DEFAULT,
             first_at = least(counts.first_at, excluded.first_at), last_at = greatest(counts.last_at, excluded.last_at)";
    sqlx::query(query)
        .bind(Vec::from_iter(batches.iter().map(|(article, ..)| article.0)))
        .bind(each(|matches| Some(matches.iter().filter(|found| found.tally.linked).count() as i64)))
        .bind(each(|matches| Some(matches.len() as i64)))
        .bind(each(|matches| matches.iter().map(Match::at).min()))
        .bind(each(|matches| matches.iter().map(Match::at).max()))
        .execute(connection)
        .await?;
    Ok(())
}
