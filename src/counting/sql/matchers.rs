//! The settings of the matchers that users train. Their models are in `fits`.

use newsecho_core::matching::Settings;
use newsecho_core::records::{ArticleKey, MatcherId};
use sqlx::Result;

use crate::articles::sql::Catalog;

fn number(id: MatcherId) -> Option<i64> {
    match id {
        MatcherId::BuiltIn => None,
        MatcherId::Trained(number) => Some(number),
    }
}

/// `None` if the article is gone.
pub async fn add_matcher(
    catalog: &mut Catalog,
    article: ArticleKey,
    settings: &Settings,
) -> Result<Option<MatcherId>> {
    if !catalog.revise(article).await? {
        return Ok(None);
    }
    let query = "INSERT INTO matchers (article, method, training, threshold) VALUES ($1, $2, $3, $4) RETURNING number";
    let query = sqlx::query_scalar(query).bind(article.0).bind(settings.method.to_string());
    let query = query.bind(settings.training.to_string()).bind(settings.threshold);
    Ok(Some(MatcherId::Trained(query.fetch_one(&mut *catalog.transaction).await?)))
}

/// False if the article has no such matcher.
pub async fn activate_matcher(catalog: &mut Catalog, article: ArticleKey, id: MatcherId) -> Result<bool> {
    let query = "UPDATE articles SET active_matcher = $2
         WHERE key = $1 AND ($2 IS NULL OR EXISTS (SELECT FROM matchers WHERE article = $1 AND number = $2))";
    let updated =
        sqlx::query(query).bind(article.0).bind(number(id)).execute(&mut *catalog.transaction).await?;
    Ok(updated.rows_affected() > 0 && catalog.revise(article).await?)
}

/// If it was active, the built-in one takes over. False if the article has no such matcher.
pub async fn delete_matcher(catalog: &mut Catalog, article: ArticleKey, id: MatcherId) -> Result<bool> {
    let query =
        "WITH reset AS (UPDATE articles SET active_matcher = NULL WHERE key = $1 AND active_matcher = $2)
         DELETE FROM matchers WHERE article = $1 AND number = $2";
    let deleted =
        sqlx::query(query).bind(article.0).bind(number(id)).execute(&mut *catalog.transaction).await?;
    Ok(deleted.rows_affected() > 0 && catalog.revise(article).await?)
}
