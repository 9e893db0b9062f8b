//! Writing what a pass over a shard found: models, matches and counts, which change together.

use rustc_hash::FxHashMap;
use sqlx::{Acquire, PgConnection};

use super::articles::key_numbers;
use super::copy::Rows;
use super::matches::{self, Batch, Match};
use super::{Result, Shard, Store};
use crate::records::{ArticleKey, Period};

pub struct StoredFit {
    /// The article's, when it was fitted.
    pub revision: i64,
    pub format: i64,
    pub models: Vec<u8>,
    pub window: Period,
}

pub enum Outcome {
    /// New models, and all the article's matches but the expired ones.
    Refitted(StoredFit, Vec<Match>),
    /// New models, and matches that are added to those that stand.
    Supplemented(StoredFit, Vec<Match>),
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

    /// Of the articles that have not changed since they were fitted.
    pub async fn fitted_windows(&self, articles: &[ArticleKey]) -> Result<FxHashMap<ArticleKey, Period>> {
        if articles.is_empty() {
            return Ok(FxHashMap::default());
        }
        let query = "SELECT key, fits.window_from, fits.window_to FROM articles
             JOIN fits ON (shard, article, fits.revision) = (key % 16, key, articles.revision) WHERE key = ANY($1)";
        let rows = sqlx::query_as(query).bind(key_numbers(articles)).fetch_all(&self.pool).await?;
        Ok(rows.into_iter().map(|(key, from, to)| (ArticleKey(key), Period { from, to })).collect())
    }
}

impl Shard {
    /// Leaves these tweets in the shard's counts for good, without their authors.
    pub async fn keep_expired(&mut self, tweets: &[String]) -> Result<()> {
        if !tweets.is_empty() {
            let query = "WITH kept AS (
                     UPDATE matches SET expired = true, author = NULL, account_id = NULL
                     WHERE tweet = ANY($2) AND article % 16 = $1 RETURNING article)
                 UPDATE counts SET stamp = DEFAULT, epoch = DEFAULT WHERE article IN (SELECT article FROM kept)";
            sqlx::query(query).bind(self.number).bind(tweets).execute(&mut *self.transaction).await?;
        }
        Ok(())
    }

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
        let replaced = Vec::from_iter(replaced);
        let mut savepoint = self.transaction.begin().await?;
        if !replaced.is_empty() {
            clear(&mut savepoint, self.number, &replaced).await?;
        }
        insert(&mut savepoint, outcomes, self.matched_through + 1).await?;
        savepoint.commit().await?;
        self.fits_version += i64::from(!replaced.is_empty());
        Ok(())
    }
}

/// Removes the fits of these articles, and the matches that their outcomes replace. Counts what is left.
async fn clear(connection: &mut PgConnection, shard: i16, outcomes: &[&(ArticleKey, Outcome)]) -> Result<()> {
    let keys = |is_wanted: fn(&Outcome) -> bool| {
        Vec::from_iter(
            outcomes.iter().filter(|(_, outcome)| is_wanted(outcome)).map(|(article, _)| article.0),
        )
    };
    let (mut articles, mut tweets) = (Vec::new(), Vec::new());
    for (article, outcome) in outcomes {
        if let Outcome::Supplemented(_, matches) = outcome {
            articles.extend(matches.iter().map(|_| article.0));
            tweets.extend(matches.iter().map(|found| found.tweet.as_str()));
        }
    }
    let query = "WITH unfitted AS (DELETE FROM fits WHERE shard = $1 AND article = ANY($2)),
             uncounted AS (DELETE FROM counts WHERE article = ANY($2) RETURNING article),
             found_again AS (DELETE FROM matches WHERE (article, tweet) IN (SELECT * FROM unnest($5::bigint[], $6::text[]))),
             replaced AS (
                 DELETE FROM matches WHERE article = ANY (ARRAY (SELECT article FROM uncounted WHERE article <> ALL($3)))
                     AND (NOT expired OR article = ANY($4)))
         SELECT expired_through IS NOT NULL FROM tweet_head";
    let query = sqlx::query_scalar(query).bind(shard).bind(keys(|_| true));
    let query = query.bind(keys(|outcome| matches!(outcome, Outcome::Supplemented(..))));
    let query = query.bind(keys(|outcome| matches!(outcome, Outcome::Deleted))).bind(articles).bind(tweets);
    // Until a tweet has expired, nothing is left.
    if query.fetch_one(&mut *connection).await? {
        let query = "INSERT INTO counts (article, linked, related, first_at, last_at)
             SELECT article, count(*) FILTER (WHERE linked), count(*) FILTER (WHERE NOT linked), min(at), max(at)
             FROM matches WHERE article = ANY($1) GROUP BY article";
        sqlx::query(query).bind(keys(|_| true)).execute(connection).await?;
    }
    Ok(())
}

async fn insert(connection: &mut PgConnection, outcomes: &[(ArticleKey, Outcome)], added: i64) -> Result<()> {
    let mut fits = Rows::new("fits", "article, revision, format, models, window_from, window_to");
    let mut batches: Vec<Batch> = Vec::new();
    for (article, outcome) in outcomes {
        match outcome {
            Outcome::Refitted(fit, matches) | Outcome::Supplemented(fit, matches) => {
                let row =
                    fits.row().value(article.0).value(fit.revision).value(fit.format).value(&fit.models);
                row.value(fit.window.from).value(fit.window.to);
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
