//! Writing what a pass over a shard found: models, matches and counts, which change together.

use sqlx::{Acquire, PgConnection};

use super::copy::Rows;
use super::matches::{self, Match};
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
                 UPDATE counts SET linked = counts.linked - less.linked, related = counts.related - less.related, stamp = DEFAULT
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
        insert(&mut savepoint, outcomes).await?;
        savepoint.commit().await?;
        self.fits_version += i64::from(!replaced.is_empty());
        Ok(())
    }
}

async fn insert(connection: &mut PgConnection, outcomes: &[(ArticleKey, Outcome)]) -> Result<()> {
    let mut fits = Rows::new("fits", "article, revision, format, models");
    let mut found: Vec<(ArticleKey, &[Match])> = Vec::new();
    for (article, outcome) in outcomes {
        if let Outcome::Refitted(fit, _) = outcome {
            fits.row().value(article.0).value(fit.revision).value(fit.format).value(&fit.models);
        }
        if let Outcome::Refitted(_, matches) | Outcome::Extended(matches) = outcome
            && !matches.is_empty()
        {
            found.push((*article, matches));
        }
    }
    fits.copy(connection).await?;
    if found.is_empty() {
        return Ok(());
    }
    matches::rows(&found).copy(connection).await?;
    let counted = |linked: bool| -> Vec<i64> {
        found
            .iter()
            .map(|(_, matches)| matches.iter().filter(|found| found.tally.linked == linked).count() as i64)
            .collect()
    };
    let query = "INSERT INTO counts (article, linked, related) SELECT * FROM unnest($1::bigint[], $2::bigint[], $3::bigint[])
         ON CONFLICT (article) DO UPDATE
         SET linked = counts.linked + excluded.linked, related = counts.related + excluded.related, stamp = DEFAULT";
    let articles: Vec<i64> = found.iter().map(|(article, _)| article.0).collect();
    sqlx::query(query).bind(articles).bind(counted(true)).bind(counted(false)).execute(connection).await?;
    Ok(())
}
