//! Noting which tweets interact, before their authors go.

use newsecho_core::corpus::TweetKey;
use sqlx::Result;

use crate::runtime::Database;

/// For each article that counts one of these tweets, all its tweets that have not expired.
pub async fn tweets_beside(db: &Database, ids: &[&str]) -> Result<Vec<Vec<TweetKey>>> {
    let query = "SELECT array_agg(tweet) FROM matches
        WHERE NOT expired AND article IN (SELECT article FROM matches WHERE tweet = ANY($1)) GROUP BY article";
    let articles: Vec<Vec<String>> = sqlx::query_scalar(query).bind(ids).fetch_all(db).await?;
    Ok(articles.iter().map(|ids| ids.iter().map(|id| TweetKey::of(id)).collect()).collect())
}

pub async fn note_interactions(db: &Database, ids: &[String]) -> Result<()> {
    let query = sqlx::query("INSERT INTO interactions SELECT unnest($1::text[]) ON CONFLICT DO NOTHING");
    query.bind(ids).execute(db).await.map(drop)
}
