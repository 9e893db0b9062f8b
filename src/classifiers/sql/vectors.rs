//! Reading articles' vectors, categories and tones.

use newsecho_core::learn::encoder::{Embedding, EncoderId};
use newsecho_core::records::{Article, ArticleKey};
use sqlx::Result;

use crate::articles::sql::{key_numbers, read_article};
use crate::runtime::{Database, from_row};

/// How far articles and their vectors have changed. Both numbers grow in commit order.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct ArticleProgress {
    pub revision: i64,
    pub readings: i64,
    /// How many there are.
    pub articles: i64,
}

from_row!(ArticleProgress { revision, readings, articles });

struct Embedded {
    article: Article,
    vector: Option<Vec<u8>>,
}

from_row!(Embedded { article = read_article, vector });

pub async fn article_progress(db: &Database) -> Result<ArticleProgress> {
    let query = "SELECT revision, version AS readings, articles FROM catalog_head, reading_head";
    sqlx::query_as(query).fetch_one(db).await
}

/// The articles that changed, or got a vector, after `since`.
pub async fn articles_changed(db: &Database, since: ArticleProgress) -> Result<Vec<ArticleKey>> {
    let query = "SELECT key FROM articles WHERE revision > $1
         UNION SELECT article FROM article_vectors WHERE version > $2";
    let keys = sqlx::query_scalar(query).bind(since.revision).bind(since.readings).fetch_all(db).await?;
    Ok(keys.into_iter().map(ArticleKey).collect())
}

/// Those of the articles that exist, each with this encoder's embedding of its present text.
pub async fn embedded_articles(
    db: &Database,
    keys: &[ArticleKey],
    encoder: Option<EncoderId>,
) -> Result<Vec<(Article, Option<Embedding>)>> {
    let query =
        "SELECT articles.*, nullif(vector, '') AS vector FROM articles LEFT JOIN article_vectors AS vectors
             ON article = key AND vectors.revision = articles.revision AND encoder = $2
         WHERE key = ANY($1)";
    let query = sqlx::query_as(query).bind(key_numbers(keys)).bind(encoder.map(|id| id.0));
    let embedding = |(encoder, bytes): (EncoderId, Vec<u8>)| Embedding {
        encoder,
        vector: bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect(),
    };
    let rows: Vec<Embedded> = query.fetch_all(db).await?;
    Ok(rows.into_iter().map(|row| (row.article, encoder.zip(row.vector).map(embedding))).collect())
}
