//! The articles that cover a trend.

use newsecho_core::records::Headline;
use sqlx::postgres::PgRow;
use sqlx::{AssertSqlSafe, Result, Row};

use crate::articles::sql::{HEADLINE_COLUMNS, headline};
use crate::runtime::Database;

/// Up to `limit` articles for which at least `least` of these tweets count, each with how many. The most first.
pub async fn articles_counting(
    db: &Database,
    tweets: &[&str],
    least: usize,
    limit: usize,
) -> Result<Vec<(Headline, i64)>> {
    let query = format!(
        "SELECT {HEADLINE_COLUMNS}, tweets FROM (
             SELECT article, count(*) AS tweets FROM matches WHERE tweet = ANY($1) GROUP BY article HAVING count(*) >= $2
         ) AS counted JOIN articles ON key = article ORDER BY tweets DESC, id LIMIT $3"
    );
    let query = sqlx::query(AssertSqlSafe(query)).bind(tweets).bind(least as i64).bind(limit as i64);
    query.try_map(|row: PgRow| Ok((headline(&row)?, row.try_get("tweets")?))).fetch_all(db).await
}
