//! Reading articles' vectors, categories and tones.

use rustc_hash::FxHashMap;

use super::articles::key_numbers;
use super::{Result, Store};
use crate::classify::ArticleClasses;
use crate::learn::encoder::{Embedding, EncoderId};
use crate::records::{Article, ArticleKey};

/// How far articles and their vectors have changed. Both numbers grow in commit order.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, sqlx::FromRow)]
pub struct ArticleProgress {
    pub revision: i64,
    pub readings: i64,
    /// How many there are.
    pub articles: i64,
}

#[derive(sqlx::FromRow)]
struct Embedded {
    #[sqlx(flatten)]
    article: Article,
    vector: Option<Vec<u8>>,
}

impl Store {
    pub async fn article_progress(&self) -> Result<ArticleProgress> {
        let query = "SELECT revision, version AS readings, articles FROM catalog_head, reading_head";
        Ok(sqlx::query_as(query).fetch_one(&self.pool).await?)
    }

    /// The articles that changed, or got a vector, after `since`.
    pub async fn articles_changed(&self, since: ArticleProgress) -> Result<Vec<ArticleKey>> {
        let query = "SELECT key FROM articles WHERE revision > $1
             UNION SELECT article FROM article_vectors WHERE version > $2";
        let keys =
            sqlx::query_scalar(query).bind(since.revision).bind(since.readings).fetch_all(&self.pool).await?;
        Ok(keys.into_iter().map(ArticleKey).collect())
    }

    /// Those of the articles that exist, each with this encoder's embedding of its present text.
    pub async fn embedded_articles(
        &self,
        keys: &[ArticleKey],
        encoder: Option<EncoderId>,
    ) -> Result<Vec<(Article, Option<Embedding>)>> {
        let query = "SELECT articles.*, vector FROM articles LEFT JOIN article_vectors AS vectors
                 ON article = key AND vectors.revision = articles.revision AND encoder = $2
             WHERE key = ANY($1)";
        let query = sqlx::query_as(query).bind(key_numbers(keys)).bind(encoder.map(|id| id.0));
        let embedding = |(encoder, bytes): (EncoderId, Vec<u8>)| Embedding {
            encoder,
            vector: bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect(),
        };
        let rows: Vec<Embedded> = query.fetch_all(&self.pool).await?;
        Ok(rows.into_iter().map(|row| (row.article, encoder.zip(row.vector).map(embedding))).collect())
    }

    /// Of those that have been read.
    pub async fn article_classes(
        &self,
        keys: &[ArticleKey],
    ) -> Result<FxHashMap<ArticleKey, ArticleClasses>> {
        let query =
            sqlx::query_as("SELECT article, category, tone FROM article_classes WHERE article = ANY($1)");
        let rows: Vec<(i64, Option<String>, Option<String>)> =
            query.bind(key_numbers(keys)).fetch_all(&self.pool).await?;
        let classes = rows.into_iter().map(|(key, category, tone)| {
            let category = category.and_then(|name| name.parse().ok());
            (ArticleKey(key), ArticleClasses { category, tone: tone.and_then(|name| name.parse().ok()) })
        });
        Ok(classes.collect())
    }
}
