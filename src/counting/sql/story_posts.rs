//! The rest of an article's story: the posts that it or its story's other articles found, less its own.

use newsecho_core::matching::verdict::Kind;
use newsecho_core::records::{ArticleKey, Period};
use rustc_hash::FxHashMap;
use sqlx::{AssertSqlSafe, Result};

use super::matches::{UNDATED, kind_of, range_of};
use crate::runtime::Database;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct StoryPosts {
    pub article: ArticleKey,
    /// The article's. The others' posts count only within it.
    pub window: Period,
}

impl StoryPosts {
    /// Two undated reports from one place may be years apart, so an article with no window goes by its own matcher alone.
    fn articles(self) -> String {
        let (article, is_dated) = (self.article.0, self.window.from.is_some());
        format!(
            "ARRAY (SELECT {article}::bigint UNION SELECT article FROM story_articles
                WHERE {is_dated} AND story = (SELECT story FROM story_articles WHERE article = {article}))"
        )
    }

    /// A subquery with the columns of `matches` that a list needs. `condition` narrows the matches that it reads.
    pub fn rows(self, condition: &str) -> String {
        let (article, articles, (from, to)) = (self.article.0, self.articles(), range_of(self.window));
        format!(
            "(SELECT tweet, min(at) AS at, max(score) FILTER (WHERE article = {article}) AS score, bool_or(expired) AS expired,
                 max(likes) AS likes, max(reposts) AS reposts, max(replies) AS replies, max(quotes) AS quotes,
                 false AS linked, false AS own, false AS marked
             FROM matches WHERE article = ANY({articles}) AND {condition}
                 AND (article = {article} OR at = '{UNDATED}' OR at >= '{from}' AND at < {to})
                 AND tweet NOT IN (SELECT tweet FROM labels WHERE article = {article} AND NOT relevant)
             GROUP BY tweet HAVING NOT bool_or(article = {article} AND own)) AS story_posts"
        )
    }

    /// Changes whenever they do: stamps only rise, and a lost row changes the count.
    pub async fn stamp(self, db: &Database) -> Result<(i64, i64)> {
        let query = format!(
            "SELECT count(*), coalesce(sum(stamp), 0)::bigint FROM counts WHERE article = ANY({})",
            self.articles()
        );
        sqlx::query_as(AssertSqlSafe(query)).persistent(false).fetch_one(db).await
    }

    pub async fn count(self, db: &Database, period: Period) -> Result<i64> {
        let query = format!("SELECT count(*) FROM {}", self.rows("at >= $1 AND at < $2"));
        let (from, to) = range_of(period);
        sqlx::query_scalar(AssertSqlSafe(query)).persistent(false).bind(from).bind(to).fetch_one(db).await
    }

    /// The kinds under which the article lists those of these tweets that it lists, by their ids.
    pub async fn kinds(self, db: &Database, tweets: &[&str]) -> Result<FxHashMap<String, Kind>> {
        let query = format!(
            "SELECT tweet, linked, own FROM matches WHERE tweet = ANY($1) AND article = $2 AND own
             UNION ALL SELECT tweet, linked, own FROM {}",
            self.rows("tweet = ANY($1)")
        );
        let query = sqlx::query_as(AssertSqlSafe(query)).persistent(false).bind(tweets).bind(self.article.0);
        Ok(query
            .fetch_all(db)
            .await?
            .into_iter()
            .map(|(tweet, linked, own)| (tweet, kind_of(linked, own)))
            .collect())
    }
}
