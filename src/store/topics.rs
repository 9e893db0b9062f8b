//! The articles and counted tweets of a period, as topics read them.

use rustc_hash::FxHashMap;
use sqlx::postgres::PgRow;
use sqlx::{QueryBuilder, Row};

use super::articles::{HEADLINE_COLUMNS, headline, key_numbers};
use super::matches::range_of;
use super::{ArticleFilter, Result, Store};
use crate::corpus::TweetKey;
use crate::records::{ArticleKey, Period, Time};
use crate::topics::{Article, LEAD_CHARACTERS};

impl Store {
    /// Changes whenever any article's matches do: stamps only rise, and a lost row changes the count.
    pub async fn all_matches_stamp(&self) -> Result<(i64, i64)> {
        let query = "SELECT count(*), coalesce(sum(stamp), 0)::bigint FROM counts";
        Ok(sqlx::query_as(query).fetch_one(&self.pool).await?)
    }

    /// The articles that were published in `period` or have tweets in it, up to `limit`.
    pub async fn articles_during(
        &self,
        period: Period,
        filter: &ArticleFilter,
        limit: usize,
    ) -> Result<Vec<ArticleKey>> {
        let mut query = QueryBuilder::new("SELECT key FROM articles WHERE true");
        filter.push_to(&mut query);
        if period != Period::ALWAYS {
            let (from, to) = range_of(period);
            query.push(" AND ((true");
            ArticleFilter { published: period, ..Default::default() }.push_to(&mut query);
            query.push(") OR EXISTS (SELECT FROM matches WHERE article = key AND at >= ").push_bind(from);
            query.push(" AND at < ").push_bind(to).push(" OFFSET 0))");
        }
        query.push(" LIMIT ").push_bind(limit as i64);
        Ok(query.build_query_scalar().fetch_all(&self.pool).await?.into_iter().map(ArticleKey).collect())
    }

    /// In the order of their ids, each with its tweets of `period`.
    pub async fn topic_articles(&self, keys: &[ArticleKey], period: Period) -> Result<Vec<Article>> {
        let mut tweets = self.counted_keys(keys, period).await?;
        let article = |row: PgRow| {
            let (tweets, expired) = tweets.remove(&ArticleKey(row.try_get("key")?)).unwrap_or_default();
            Ok(Article {
                headline: headline(&row)?,
                lead: row.try_get::<Option<_>, _>("lead")?.unwrap_or_default(),
                language: row.try_get("language")?,
                tweets,
                expired,
            })
        };
        let mut query = QueryBuilder::new(format!(
            "SELECT {HEADLINE_COLUMNS}, key, language, substr(body, 1, {LEAD_CHARACTERS}) AS lead FROM articles WHERE key = ANY("
        ));
        query.push_bind(key_numbers(keys)).push(") ORDER BY id");
        Ok(query.build().try_map(article).fetch_all(&self.pool).await?)
    }

    /// The tweets of `period` that count for each article, and the expired ones among them.
    async fn counted_keys(
        &self,
        articles: &[ArticleKey],
        period: Period,
    ) -> Result<FxHashMap<ArticleKey, (Vec<TweetKey>, Vec<(TweetKey, Time)>)>> {
        // No id holds a control character.
        let query = "SELECT article, string_agg(tweet, chr(10)), array_agg(CASE WHEN expired THEN at END) FROM matches
             WHERE article = ANY($1) AND at >= $2 AND at < $3 GROUP BY article";
        let (from, to) = range_of(period);
        let keys = |row: PgRow| {
            let keys = Vec::from_iter(row.try_get::<&str, _>(1)?.lines().map(TweetKey::of));
            let times = keys.iter().zip(row.try_get::<Vec<Option<i64>>, _>(2)?);
            let expired =
                times.filter_map(|(&key, at)| Some((key, Time::from_timestamp_micros(at?)?))).collect();
            Ok((ArticleKey(row.try_get(0)?), (keys, expired)))
        };
        let query = sqlx::query(query).bind(key_numbers(articles)).bind(from).bind(to);
        Ok(query.try_map(keys).fetch_all(&self.pool).await?.into_iter().collect())
    }
}
