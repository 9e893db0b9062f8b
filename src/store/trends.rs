//! What trends need beyond the index.

use futures_util::TryStreamExt;
use sqlx::postgres::PgRow;
use sqlx::{AssertSqlSafe, Row};

use super::topics::{HEADLINE_COLUMNS, headline};
use super::{Result, Store};
use crate::records::{Headline, Period};
use crate::trends::Hashtags;

impl Store {
    /// Of the tweets in a period that has both its ends.
    pub async fn hashtags(&self, period: Period) -> Result<Hashtags> {
        let query =
            "SELECT id, text FROM tweets WHERE created_at >= $1 AND created_at < $2 AND text LIKE '%#%'";
        let mut rows = sqlx::query(query).bind(period.from).bind(period.to).fetch(&self.pool);
        let mut hashtags = Hashtags::default();
        while let Some(row) = rows.try_next().await? {
            hashtags.read(row.try_get(0)?, row.try_get(1)?);
        }
        Ok(hashtags)
    }

    /// Up to `limit` articles for which at least `least` of these tweets count, each with how many. The most first.
    pub async fn articles_counting(
        &self,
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
        Ok(query
            .try_map(|row: PgRow| Ok((headline(&row)?, row.try_get("tweets")?)))
            .fetch_all(&self.pool)
            .await?)
    }
}
