//! Spot checks: a random sample of an article's related tweets. It stands while the count is the one that it was drawn from.

use newsecho_core::records::ArticleKey;
use sqlx::{AssertSqlSafe, Result};

use crate::articles::sql::Catalog;
use crate::runtime::Database;
use crate::tweets::sql::stored_among;

/// The article is as it was, and its related tweets, `$2`, have not doubled.
const STANDS: &str = "sample_revision = revision AND $2 <= 2 * sample_of";

/// Call it before the article is revised for labels on `tweets`. Those of the sample train nothing, so they do not outdate it.
pub async fn keep_sample(catalog: &mut Catalog, article: ArticleKey, tweets: &[&str]) -> Result<()> {
    let query = "UPDATE articles SET sample_revision = $2 WHERE key = $1 AND sample_revision = revision
         AND $3 <@ ARRAY (SELECT tweet FROM labels WHERE article = $1 AND sampled)";
    sqlx::query(query)
        .bind(article.0)
        .bind(catalog.revision)
        .bind(tweets)
        .execute(&mut *catalog.transaction)
        .await
        .map(drop)
}

/// Draws related tweets into the article's sample until `size` of it await a label, and returns those.
/// Tweets that a user has labelled were picked by hand, and are never drawn.
pub async fn draw_sample(
    catalog: &mut Catalog,
    article: ArticleKey,
    related: i64,
    size: usize,
) -> Result<Vec<String>> {
    catalog.hold_tweets().await?;
    let connection = &mut *catalog.transaction;
    let start = format!(
        "WITH started AS (
             UPDATE articles SET sample_revision = revision, sample_of = $2 WHERE key = $1 AND ({STANDS}) IS NOT TRUE RETURNING key)
         UPDATE labels SET sampled = false WHERE article IN (SELECT key FROM started)"
    );
    sqlx::query(AssertSqlSafe(start)).bind(article.0).bind(related).execute(&mut *connection).await?;
    let waiting = "FROM labels WHERE article = $1 AND sampled AND relevant IS NULL";
    let draw = format!(
        "INSERT INTO labels (article, tweet, sampled)
         SELECT key, tweet, true FROM articles, unnest($3::text[]) AS tweet WHERE key = $1
         LIMIT greatest(0, $2 - (SELECT count(*) {waiting})) ON CONFLICT (article, tweet) DO UPDATE SET sampled = true"
    );
    let taken = "SELECT tweet FROM labels WHERE article = $1 AND (sampled OR relevant IS NOT NULL)";
    let taken: Vec<String> = sqlx::query_scalar(taken).bind(article.0).fetch_all(&mut *connection).await?;
    let free = "SELECT tweet FROM matches WHERE article = $1 AND own AND NOT linked AND NOT expired AND tweet <> ALL($2)
         ORDER BY random() LIMIT $3";
    let free = sqlx::query_scalar(free).bind(article.0).bind(taken).bind(size as i64);
    let mut drawn: Vec<String> = free.fetch_all(&mut *connection).await?;
    let stored = stored_among(connection, &Vec::from_iter(drawn.iter().map(String::as_str))).await?;
    drawn.retain(|id| stored.contains(id));
    sqlx::query(AssertSqlSafe(draw))
        .bind(article.0)
        .bind(size as i64)
        .bind(drawn)
        .execute(&mut *connection)
        .await?;
    let list = AssertSqlSafe(format!("SELECT tweet {waiting} ORDER BY md5(tweet) LIMIT $2"));
    sqlx::query_scalar(list).bind(article.0).bind(size as i64).fetch_all(connection).await
}

/// Of the article's sample, if it stands: how many are labelled relevant, and how many are labelled.
pub async fn sample_labels(db: &Database, article: ArticleKey, related: i64) -> Result<(usize, usize)> {
    let query = format!(
        "SELECT count(*) FILTER (WHERE relevant), count(relevant) FROM labels JOIN articles ON key = article
         WHERE article = $1 AND sampled AND {STANDS}"
    );
    let query = sqlx::query_as(AssertSqlSafe(query)).bind(article.0).bind(related);
    let (relevant, labelled): (i64, i64) = query.fetch_one(db).await?;
    Ok((relevant as usize, labelled as usize))
}
