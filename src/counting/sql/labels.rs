//! Users' labels on tweets.

use std::collections::BTreeSet;

use newsecho_core::records::{ArticleKey, TweetId};
use serde::{Deserialize, Serialize};
use sqlx::Result;
use utoipa::ToSchema;

use super::samples::keep_sample;
use crate::articles::sql::Catalog;
use crate::runtime::{Database, undecodable};
use crate::tweets::sql::stored_among;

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
    let (tweets, verdicts): (Vec<_>, Vec<_>) =
        labels.iter().map(|label| (label.tweet.as_str(), label.relevant)).unzip();
    let stored = stored_among(&mut catalog.transaction, &tweets).await?;
    let unknown = BTreeSet::from_iter(tweets.iter().filter(|&&id| !stored.contains(id)));
    if !unknown.is_empty() {
        return Ok(unknown.into_iter().map(ToString::to_string).collect());
    }
    let query = "INSERT INTO labels (article, tweet, relevant)
         SELECT DISTINCT ON (tweet) key, tweet, relevant
         FROM unnest($2::text[], $3::boolean[]) WITH ORDINALITY AS given (tweet, relevant, position), articles WHERE key = $1
         ORDER BY tweet, position DESC ON CONFLICT (article, tweet) DO UPDATE SET relevant = excluded.relevant";
    sqlx::query(query)
        .bind(article.0)
        .bind(&tweets)
        .bind(verdicts)
        .execute(&mut *catalog.transaction)
        .await?;
    keep_sample(catalog, article, &tweets).await?;
    catalog.revise(article).await?;
    Ok(Vec::new())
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
