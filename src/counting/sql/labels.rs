//! Users' labels on tweets.

use newsecho_core::records::{ArticleKey, TweetId};
use serde::{Deserialize, Serialize};
use sqlx::Result;
use utoipa::ToSchema;

use super::samples::keep_sample;
use crate::articles::sql::Catalog;
use crate::runtime::{Database, undecodable};

/// A user's word on whether a tweet is about an article.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Label {
    pub tweet: TweetId,
    pub relevant: bool,
}

/// Of two labels on one tweet, the later holds. Returns the ids that are not stored tweets.
pub async fn label(catalog: &mut Catalog, article: ArticleKey, labels: &[Label]) -> Result<Vec<String>> {
    catalog.hold_tweets().await?;
    let query = "WITH given AS (
             SELECT DISTINCT ON (tweet) tweet, relevant, EXISTS (SELECT FROM tweets WHERE id = tweet) AS stored
             FROM unnest($2::text[], $3::boolean[]) WITH ORDINALITY AS given (tweet, relevant, position)
             ORDER BY tweet, position DESC),
         labelled AS (
             INSERT INTO labels (article, tweet, relevant)
             SELECT key, tweet, relevant FROM given, articles WHERE stored AND key = $1
             ON CONFLICT (article, tweet) DO UPDATE SET relevant = excluded.relevant)
         SELECT tweet FROM given WHERE NOT stored";
    let (tweets, verdicts): (Vec<_>, Vec<_>) =
        labels.iter().map(|label| (label.tweet.as_str(), label.relevant)).unzip();
    let query = sqlx::query_scalar(query).bind(article.0).bind(&tweets).bind(verdicts);
    let unknown = query.fetch_all(&mut *catalog.transaction).await?;
    keep_sample(catalog, article, &tweets).await?;
    catalog.revise(article).await?;
    Ok(unknown)
}

/// False if the tweet had no label.
pub async fn unlabel(catalog: &mut Catalog, article: ArticleKey, tweet: &TweetId) -> Result<bool> {
    let query =
        "UPDATE labels SET relevant = NULL WHERE article = $1 AND tweet = $2 AND relevant IS NOT NULL";
    let updated =
        sqlx::query(query).bind(article.0).bind(tweet.as_str()).execute(&mut *catalog.transaction).await?;
    keep_sample(catalog, article, &[tweet.as_str()]).await?;
    Ok(updated.rows_affected() > 0 && catalog.revise(article).await?)
}

/// In the order of the tweets' ids.
pub async fn labels(
    db: &Database,
    article: ArticleKey,
    after: Option<&TweetId>,
    limit: usize,
) -> Result<Vec<Label>> {
    let query = "SELECT tweet, relevant FROM labels
         WHERE article = $1 AND relevant IS NOT NULL AND tweet > $2 ORDER BY tweet LIMIT $3";
    let query =
        sqlx::query_as(query).bind(article.0).bind(after.map_or("", TweetId::as_str)).bind(limit as i64);
    let label = |(tweet, relevant): (String, bool)| {
        Ok(Label { tweet: TweetId::new(tweet).map_err(undecodable)?, relevant })
    };
    query.fetch_all(db).await?.into_iter().map(label).collect()
}
