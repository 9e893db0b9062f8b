//! The posts that an article may show in public, and those that an editor has hidden or featured.

use newsecho_core::records::{ArticleKey, Tweet, TweetId};
use newsecho_core::text::Term;
use rustc_hash::FxHashMap;
use serde::Serialize;
use sqlx::{AssertSqlSafe, Result};
use utoipa::ToSchema;

use crate::runtime::{Database, undecodable};
use crate::tweets::sql::{TWEET_COLUMNS, read_tweet, texts, tweets};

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
    let query = "SELECT tweet, linked FROM matches WHERE tweet = ANY($2) AND own AND article = $1
         AND tweet NOT IN (SELECT tweet FROM hidden_posts WHERE article = $1)";
    let is_linked = FxHashMap::<String, bool>::from_iter(
        sqlx::query_as(query).bind(article.0).bind(ids).fetch_all(db).await?,
    );
    let counted = Vec::from_iter(ids.iter().map(String::as_str).filter(|&id| is_linked.contains_key(id)));
    let candidate = |tweet: Tweet| Candidate { linked: is_linked[tweet.id.as_str()], tweet };
    Ok(tweets(db, &counted).await?.into_iter().map(candidate).collect())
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
    let query = sqlx::query_scalar(
        "SELECT tweet FROM featured_posts WHERE article = $1 ORDER BY featured_at DESC, tweet",
    );
    let posts = with_texts(db, query.bind(article.0).fetch_all(db).await?).await?;
    Ok(posts.into_iter().map(|(tweet, text)| FeaturedPost { tweet: tweet.to_string(), text }).collect())
}

/// In the order of their ids.
pub async fn hidden_posts(
    db: &Database,
    article: ArticleKey,
    after: Option<&TweetId>,
    limit: usize,
) -> Result<Vec<HiddenPost>> {
    let query = sqlx::query_scalar(
        "SELECT tweet FROM hidden_posts WHERE article = $1 AND tweet > $2 ORDER BY tweet LIMIT $3",
    );
    let ids = query
        .bind(article.0)
        .bind(after.map_or("", TweetId::as_str))
        .bind(limit as i64)
        .fetch_all(db)
        .await?;
    Ok(with_texts(db, ids).await?.into_iter().map(|(tweet, text)| HiddenPost { tweet, text }).collect())
}

async fn with_texts(db: &Database, ids: Vec<String>) -> Result<Vec<(TweetId, Option<String>)>> {
    let mut texts = FxHashMap::from_iter(texts(db, &Vec::from_iter(ids.iter().map(String::as_str))).await?);
    ids.into_iter().map(|id| Ok((TweetId::new(&id).map_err(undecodable)?, texts.remove(&id)))).collect()
}
