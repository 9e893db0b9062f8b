//! Writing each article's vector, category and tone.

use newsecho_core::classify::ArticleClasses;
use newsecho_core::learn::encoder::{Embedding, EncoderId, knows};
use newsecho_core::records::{Article, ArticleKey};
use sqlx::{AssertSqlSafe, PgTransaction, Result};

use crate::articles::sql::{key_numbers, read_article};
use crate::runtime::{Database, from_row};

/// The articles whose classes are outdated or in another format than $1, or that lack a vector by the encoder $2.
/// A null vector waits for the multilingual encoder, and an empty one is of a language that no encoder knows.
fn unread(reader: Reader) -> String {
    let is_multilingual = reader.is_multilingual;
    format!(
        "FROM articles
         LEFT JOIN article_classes AS classes
             ON classes.article = key AND classes.revision = articles.revision AND format = $1
         LEFT JOIN article_vectors AS vectors
             ON vectors.article = key AND vectors.revision = articles.revision AND encoder = $2
         WHERE (classes.article IS NULL OR $2 IS NOT NULL AND (vectors.article IS NULL OR {is_multilingual} AND vector IS NULL))"
    )
}

/// How articles are read: by which format of the classifiers, and with which encoder.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Reader {
    pub format: i64,
    pub encoder: Option<EncoderId>,
    pub is_multilingual: bool,
}

/// The turn to read articles, which one server has at a time.
pub struct ReadingTurn {
    reader: Reader,
    transaction: PgTransaction<'static>,
    keys: Vec<i64>,
    revisions: Vec<i64>,
    /// Whether an encoder knows the language of each.
    known: Vec<bool>,
}

struct Unread {
    article: Article,
    revision: i64,
}

from_row!(Unread { article = read_article, revision });

/// Of those that changed after the catalog's revision `since`, the last registered first.
pub async fn unread_articles(
    db: &Database,
    reader: Reader,
    since: i64,
    limit: usize,
) -> Result<Vec<ArticleKey>> {
    let query = sqlx::query_scalar(AssertSqlSafe(format!(
        "SELECT key {} AND articles.revision > $3 ORDER BY key DESC LIMIT $4",
        unread(reader)
    )));
    let query = query.bind(reader.format).bind(reader.encoder.map(|id| id.0)).bind(since).bind(limit as i64);
    Ok(query.fetch_all(db).await?.into_iter().map(ArticleKey).collect())
}

pub async fn count_unread_articles(db: &Database, reader: Reader, since: i64) -> Result<i64> {
    let query = sqlx::query_scalar(AssertSqlSafe(format!(
        "SELECT count(*) {} AND articles.revision > $3",
        unread(reader)
    )));
    query.bind(reader.format).bind(reader.encoder.map(|id| id.0)).bind(since).fetch_one(db).await
}

/// Those of the articles that are still unread, or `None` while another server has the turn.
pub async fn reading_turn(
    db: &Database,
    reader: Reader,
    keys: &[ArticleKey],
) -> Result<Option<(ReadingTurn, Vec<Article>)>> {
    let mut transaction = db.begin().await?;
    let head = sqlx::query("SELECT FROM reading_head FOR UPDATE SKIP LOCKED");
    if head.fetch_optional(&mut *transaction).await?.is_none() {
        return Ok(None);
    }
    let query =
        sqlx::query_as(AssertSqlSafe(format!("SELECT articles.* {} AND key = ANY($3)", unread(reader))));
    let query = query.bind(reader.format).bind(reader.encoder.map(|id| id.0)).bind(key_numbers(keys));
    let unread: Vec<Unread> = query.fetch_all(&mut *transaction).await?;
    let (keys, revisions) = unread.iter().map(|row| (row.article.key.0, row.revision)).unzip();
    let known = unread.iter().map(|row| knows(row.article.language())).collect();
    let articles = unread.into_iter().map(|row| row.article).collect();
    Ok(Some((ReadingTurn { reader, transaction, keys, revisions, known }, articles)))
}

impl ReadingTurn {
    /// Readings of the first so many articles, in their order. An article that was deleted meanwhile is passed over,
    /// and one that was changed stays unread.
    pub async fn commit(mut self, readings: &[(ArticleClasses, Option<Embedding>)]) -> Result<()> {
        self.keys.truncate(readings.len());
        self.revisions.truncate(readings.len());
        let query = "WITH head AS (UPDATE reading_head SET version = version + 1 RETURNING version),
             readings AS (
                 SELECT readings.* FROM unnest($3::bigint[], $4::bigint[], $5::text[], $6::text[], $7::bytea[])
                     AS readings (article, revision, category, tone, vector)
                 JOIN articles ON key = article FOR KEY SHARE OF articles),
             classes AS (
                 INSERT INTO article_classes SELECT article, revision, $1, category, tone FROM readings
                 ON CONFLICT (article) DO UPDATE SET revision = excluded.revision, format = $1,
                     category = excluded.category, tone = excluded.tone)
             INSERT INTO article_vectors
                 SELECT article, $2, revision, version, vector FROM readings, head WHERE $2 IS NOT NULL
             ON CONFLICT (article, encoder) DO UPDATE
                 SET revision = excluded.revision, version = excluded.version, vector = excluded.vector";
        let bytes =
            |embedding: &Embedding| embedding.vector.iter().flat_map(|value| value.to_le_bytes()).collect();
        let vectors: Vec<Option<Vec<u8>>> = readings
            .iter()
            .zip(&self.known)
            .map(|((_, embedding), known)| embedding.as_ref().map(bytes).or_else(|| (!known).then(Vec::new)))
            .collect();
        let (categories, tones): (Vec<Option<&str>>, Vec<Option<&str>>) = readings
            .iter()
            .map(|(classes, _)| (classes.category.map(<&str>::from), classes.tone.map(<&str>::from)))
            .unzip();
        let query = sqlx::query(query).bind(self.reader.format).bind(self.reader.encoder.map(|id| id.0));
        let query = query.bind(self.keys).bind(self.revisions).bind(categories).bind(tones).bind(vectors);
        query.execute(&mut *self.transaction).await?;
        self.transaction.commit().await
    }
}
