//! Writing what a pass over a shard found: models, matches and counts, which change together.

use newsecho_core::matching::verdict::Kind;
use newsecho_core::records::{ArticleKey, Period};
use sqlx::{Acquire, PgConnection, Result};

use super::matches::{Batch, Match, match_rows};
use super::shards::Shard;
use crate::runtime::Database;
use crate::runtime::database::copy::Rows;

pub struct StoredFit {
    /// The article's, when it was fitted.
    pub revision: i64,
    pub format: i64,
    pub models: Vec<u8>,
    pub window: Period,
}

pub enum ArticleResult {
    /// New models, and all the article's matches but the expired ones.
    Refitted(StoredFit, Vec<Match>),
    /// New models, and matches that are added to those that stand.
    Supplemented(StoredFit, Vec<Match>),
    /// More matches, by the same models.
    Extended(Vec<Match>),
    Deleted,
}

/// An article's models, unless it has changed since they were fitted.
pub async fn current_models(db: &Database, article: ArticleKey, format: i64) -> Result<Option<Vec<u8>>> {
    let query = "SELECT models FROM fits JOIN articles ON key = article AND articles.revision = fits.revision
         WHERE shard = ($1 % 16)::smallint AND article = $1 AND format = $2";
    sqlx::query_scalar(query).bind(article.0).bind(format).fetch_optional(db).await
}

impl Shard {
    /// Leaves these tweets in the shard's counts for good, without their authors.
    pub async fn keep_expired(&mut self, tweets: &[String]) -> Result<()> {
        if !tweets.is_empty() {
            let query = "WITH ranked AS (
                    SELECT article, at, tweet, lead(tweet) OVER (PARTITION BY article, author ORDER BY at, tweet) IS NOT NULL AS repeats
                    FROM matches WHERE article IN (SELECT article FROM matches WHERE tweet = ANY($2) AND article % 16 = $1)),
                 kept AS (
                    UPDATE matches SET expired = true, author = NULL, account_id = NULL,
                        repeats_author = CASE WHEN author IS NOT NULL THEN repeats END
                    FROM ranked WHERE (matches.article, matches.at, matches.tweet) = (ranked.article, ranked.at, ranked.tweet)
                        AND ranked.tweet = ANY($2)
                    RETURNING matches.article)
                UPDATE counts SET stamp = DEFAULT, epoch = DEFAULT WHERE article IN (SELECT article FROM kept)";
            sqlx::query(query).bind(self.number).bind(tweets).execute(&mut *self.transaction).await?;
        }
        Ok(())
    }

    /// Takes tweets out of the shard's matches and counts.
    pub async fn uncount(&mut self, tweets: &[String]) -> Result<()> {
        if !tweets.is_empty() {
            let query = "WITH gone AS (
                     DELETE FROM matches WHERE tweet = ANY($2) AND article % 16 = $1 RETURNING article, linked, own)
                 UPDATE counts SET linked = counts.linked - less.linked, related = counts.related - less.related,
                     story = counts.story - less.story, stamp = DEFAULT, epoch = DEFAULT
                 FROM (SELECT article, count(*) FILTER (WHERE linked) AS linked, count(*) FILTER (WHERE own AND NOT linked) AS related,
                         count(*) FILTER (WHERE NOT own) AS story
                     FROM gone GROUP BY article) AS less
                 WHERE counts.article = less.article";
            sqlx::query(query).bind(self.number).bind(tweets).execute(&mut *self.transaction).await?;
        }
        Ok(())
    }

    /// Writes all the outcomes or, on an error, none, and leaves the shard usable.
    pub async fn write(&mut self, outcomes: &[(ArticleKey, ArticleResult)]) -> Result<()> {
        if outcomes.is_empty() {
            return Ok(());
        }
        let replaced = outcomes.iter().filter(|(_, outcome)| !matches!(outcome, ArticleResult::Extended(_)));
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
async fn clear(
    connection: &mut PgConnection,
    shard: i16,
    outcomes: &[&(ArticleKey, ArticleResult)],
) -> Result<()> {
    let keys = |is_wanted: fn(&ArticleResult) -> bool| {
        Vec::from_iter(
            outcomes.iter().filter(|(_, outcome)| is_wanted(outcome)).map(|(article, _)| article.0),
        )
    };
    let (mut articles, mut tweets) = (Vec::new(), Vec::new());
    for (article, outcome) in outcomes {
        if let ArticleResult::Supplemented(_, matches) = outcome {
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
    let query = query.bind(keys(|outcome| matches!(outcome, ArticleResult::Supplemented(..))));
    let query =
        query.bind(keys(|outcome| matches!(outcome, ArticleResult::Deleted))).bind(articles).bind(tweets);
    // Until a tweet has expired, nothing is left.
    if query.fetch_one(&mut *connection).await? {
        let query = "INSERT INTO counts (article, linked, related, story, first_at, last_at)
             SELECT article, count(*) FILTER (WHERE linked), count(*) FILTER (WHERE own AND NOT linked),
                 count(*) FILTER (WHERE NOT own), min(at), max(at)
             FROM matches WHERE article = ANY($1) GROUP BY article";
        sqlx::query(query).bind(keys(|_| true)).execute(connection).await?;
    }
    Ok(())
}

async fn insert(
    connection: &mut PgConnection,
    outcomes: &[(ArticleKey, ArticleResult)],
    added: i64,
) -> Result<()> {
    let mut fits = Rows::new("fits", "article, revision, format, models, window_from, window_to");
    let mut batches: Vec<Batch> = Vec::new();
    for (article, outcome) in outcomes {
        match outcome {
            ArticleResult::Refitted(fit, matches) | ArticleResult::Supplemented(fit, matches) => {
                let row =
                    fits.row().value(article.0).value(fit.revision).value(fit.format).value(&fit.models);
                row.value(fit.window.from).value(fit.window.to);
                batches.push((*article, matches, None));
            }
            ArticleResult::Extended(matches) => batches.push((*article, matches, Some(added))),
            ArticleResult::Deleted => {}
        }
    }
    fits.copy(connection).await?;
    batches.retain(|(_, matches, _)| !matches.is_empty());
    if batches.is_empty() {
        return Ok(());
    }
    match_rows(&batches).copy(connection).await?;
    add_to_counts(connection, &batches).await
}

async fn add_to_counts(connection: &mut PgConnection, batches: &[Batch<'_>]) -> Result<()> {
    let count = |kind| {
        Vec::from_iter(
            batches.iter().map(|batch| batch.1.iter().filter(|found| found.kind() == kind).count() as i64),
        )
    };
    let each =
        |figure: fn(&[Match]) -> Option<i64>| Vec::from_iter(batches.iter().map(|batch| figure(batch.1)));
    let query = "INSERT INTO counts (article, linked, related, story, first_at, last_at)
         SELECT * FROM unnest($1::bigint[], $2::bigint[], $3::bigint[], $4::bigint[], $5::bigint[], $6::bigint[])
         ON CONFLICT (article) DO UPDATE
         SET linked = counts.linked + excluded.linked, related = counts.related + excluded.related,
             story = counts.story + excluded.story, stamp = DEFAULT,
             first_at = least(counts.first_at, excluded.first_at), last_at = greatest(counts.last_at, excluded.last_at)";
    sqlx::query(query)
        .bind(Vec::from_iter(batches.iter().map(|(article, ..)| article.0)))
        .bind(count(Kind::Linked))
        .bind(count(Kind::Related))
        .bind(count(Kind::Story))
        .bind(each(|matches| matches.iter().map(Match::at).min()))
        .bind(each(|matches| matches.iter().map(Match::at).max()))
        .execute(connection)
        .await?;
    Ok(())
}
