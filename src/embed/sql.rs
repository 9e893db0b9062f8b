//! The posts that an article may show in public, and those that an editor has hidden or featured.

use newsecho_core::records::{ArticleKey, Tweet, TweetId};
use newsecho_core::text::Term;
use serde::Serialize;
use sqlx::postgres::PgRow;
use sqlx::{AssertSqlSafe, Result, Row};
use utoipa::ToSchema;

use crate::runtime::{Database, from_row, undecodable};
use crate::tweets::sql::{TWEET_COLUMNS, read_tweet};

pub struct Candidate {
    pub tweet: Tweet,
    pub linked: bool,
}

#[derive(Serialize, ToSchema)]
pub struct HiddenPost {
    pub tweet: TweetId,
    /// Null once the tweet is deleted.
    pub text: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub struct FeaturedPost {
    pub tweet: String,
    /// Null once the tweet is deleted.
    pub text: Option<String>,
}

from_row!(FeaturedPost { tweet, text });

/// The article's posts that may be shown: the most answered, then the closest.
pub async fn best_posts(db: &Database, article: ArticleKey, limit: usize) -> Result<Vec<Tweet>> {
    let query = format!(
        "WITH counted AS (
             SELECT id, retweet_of, score, at, likes, reposts, quotes,
                 retweet_of IS NULL AND NOT starts_with(text, 'RT @')
                     AND (tweets.platform IS DISTINCT FROM 'bluesky' OR tweets.author IS NOT NULL) AS may_show
             FROM (SELECT tweet, score, at FROM matches WHERE article = $1 AND own OFFSET 0) AS matched
             JOIN tweets ON id = tweet WHERE NOT restricted),
         best AS (
             SELECT id, score, at,
                 coalesce(likes, 0) + 2 * (greatest(reposts, seen, 0) + coalesce(quotes, 0)) AS response
             FROM counted LEFT JOIN (SELECT retweet_of AS id, count(*) AS seen FROM counted GROUP BY 1) AS reposted
                 USING (id)
             WHERE may_show ORDER BY {order} LIMIT $2)
         SELECT {TWEET_COLUMNS} FROM best JOIN tweets USING (id) ORDER BY {order}",
        order = "response DESC, score DESC NULLS LAST, at, id",
    );
    let query = sqlx::query(AssertSqlSafe(query)).bind(article.0).bind(limit as i64);
    query.try_map(|row| read_tweet(&row)).fetch_all(db).await
}

/// Those of `ids` that are still stored, count for the article and are not hidden, in the order given.
pub async fn candidates(db: &Database, article: ArticleKey, ids: &[String]) -> Result<Vec<Candidate>> {
    let query = format!(
        "SELECT {TWEET_COLUMNS}, linked FROM unnest($2::text[]) WITH ORDINALITY AS asked (id, position)
         JOIN tweets USING (id),
         LATERAL (SELECT linked FROM (SELECT article, linked FROM matches WHERE tweet = id AND own OFFSET 0) AS found
             WHERE article = $1) AS counted
         WHERE NOT EXISTS (SELECT FROM hidden_posts WHERE article = $1 AND tweet = id) ORDER BY position"
    );
    let candidate = |row: PgRow| Ok(Candidate { tweet: read_tweet(&row)?, linked: row.try_get("linked")? });
    let query = sqlx::query(AssertSqlSafe(query)).bind(article.0).bind(ids);
    query.try_map(candidate).fetch_all(db).await
}

pub async fn hide_post(db: &Database, article: ArticleKey, tweet: &TweetId, terms: &[Term]) -> Result<()> {
    let query = "INSERT INTO hidden_posts SELECT key, $2, $3 FROM articles WHERE key = $1 FOR KEY SHARE
         ON CONFLICT DO NOTHING";
    let query =
        sqlx::query(query).bind(article.0).bind(tweet.as_str()).bind(bytemuck::cast_slice::<_, i64>(terms));
    query.execute(db).await.map(drop)
}

/// The terms of each of up to `limit` hidden posts.
pub async fn hidden_terms(db: &Database, article: ArticleKey, limit: usize) -> Result<Vec<Vec<Term>>> {
    let query =
        sqlx::query_scalar("SELECT terms FROM hidden_posts WHERE article = $1 ORDER BY tweet LIMIT $2");
    let posts: Vec<Vec<i64>> = query.bind(article.0).bind(limit as i64).fetch_all(db).await?;
    Ok(posts.iter().map(|terms| bytemuck::cast_slice(terms).to_vec()).collect())
}

pub async fn unhide_post(db: &Database, article: ArticleKey, tweet: &TweetId) -> Result<()> {
    let query = "DELETE FROM hidden_posts WHERE article = $1 AND tweet = $2";
    sqlx::query(query).bind(article.0).bind(tweet.as_str()).execute(db).await.map(drop)
}

pub async fn feature_post(db: &Database, article: ArticleKey, tweet: &TweetId) -> Result<()> {
    let query = "INSERT INTO featured_posts SELECT key, $2 FROM articles WHERE key = $1 FOR KEY SHARE
         ON CONFLICT (article, tweet) DO UPDATE SET featured_at = now()";
    sqlx::query(query).bind(article.0).bind(tweet.as_str()).execute(db).await.map(drop)
}

pub async fn unfeature_post(db: &Database, article: ArticleKey, tweet: &TweetId) -> Result<()> {
    let query = "DELETE FROM featured_posts WHERE article = $1 AND tweet = $2";
    sqlx::query(query).bind(article.0).bind(tweet.as_str()).execute(db).await.map(drop)
}

/// The last featured first.
pub async fn featured_posts(db: &Database, article: ArticleKey) -> Result<Vec<FeaturedPost>> {
    let query = "SELECT tweet, text FROM featured_posts LEFT JOIN tweets ON id = tweet
         WHERE article = $1 ORDER BY featured_at DESC, tweet";
    sqlx::query_as(query).bind(article.0).fetch_all(db).await
}

/// In the order of their ids.
pub async fn hidden_posts(
    db: &Database,
    article: ArticleKey,
    after: Option<&TweetId>,
    limit: usize,
) -> Result<Vec<HiddenPost>> {
    let query = "SELECT tweet, text FROM hidden_posts LEFT JOIN tweets ON id = tweet
         WHERE article = $1 AND tweet > $2 ORDER BY tweet LIMIT $3";
    let query =
        sqlx::query_as(query).bind(article.0).bind(after.map_or("", TweetId::as_str)).bind(limit as i64);
    let hidden =
        |(id, text): (String, _)| Ok(HiddenPost { tweet: TweetId::new(id).map_err(undecodable)?, text });
    query.fetch_all(db).await?.into_iter().map(hidden).collect()
}
