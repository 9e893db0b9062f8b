//! Changing articles. Everything that decides what counts for one changes in a `Catalog` transaction.

use newsecho_core::links::LinkKey;
use newsecho_core::records::{Article, ArticleKey, TextState};
use newsecho_core::text;
use serde::de::DeserializeOwned;
use sqlx::{PgTransaction, Result};

use super::articles::folded_words;
use super::articles::{key_numbers, read_article};
use crate::ingest::sql::{Undo, forget_records, note_effects, withdraw_records};
use crate::ingest::{Effect, UploadId, UploadKind};
use crate::runtime::database::copy::Rows;
use crate::runtime::outbound::fetch_jobs::{fetch_job, fetch_kind};
use crate::runtime::{Changes, Database, JobKind, add_jobs};

pub const PAGE_JOB: JobKind = fetch_kind("page");

const COLUMNS: &str =
    "key, revision, id, url, aliases, domain, title, folded_title, body, language, published_at,
    updated_at, window_from, window_to, text_state, text_problem, require, exclude, teaser, section, byline,
    folded_section, folded_byline";

/// A transaction that has the catalog to itself. Dropping it undoes its changes.
pub struct Catalog {
    pub transaction: PgTransaction<'static>,
    pub revision: i64,
    last_key: i64,
    added: i64,
}

/// The catalog's revision, and a number that grows with each deleted article.
pub async fn catalog_history(db: &Database) -> Result<(i64, i64)> {
    sqlx::query_as("SELECT revision, last_key - articles FROM catalog_head").fetch_one(db).await
}

impl Catalog {
    pub async fn open(db: &Database) -> Result<Self> {
        Self::within(db.begin().await?).await
    }

    /// Goes on with a transaction that has begun.
    pub async fn within(mut transaction: PgTransaction<'static>) -> Result<Self> {
        let query = "SELECT revision + 1, last_key FROM catalog_head FOR UPDATE";
        let (revision, last_key) = sqlx::query_as(query).fetch_one(&mut *transaction).await?;
        Ok(Self { transaction, revision, last_key, added: 0 })
    }

    /// Call it before changing several labels. Deleting tweets changes them too, and could miss one or deadlock.
    pub async fn hold_tweets(&mut self) -> Result<()> {
        let lock = sqlx::query("SELECT pg_advisory_xact_lock_shared('tweets'::regclass::bigint)");
        lock.execute(&mut *self.transaction).await.map(drop)
    }

    /// Queues the pages of the articles that wait for theirs.
    pub async fn queue_pages(&mut self, articles: &[&Article]) -> Result<()> {
        let pending =
            articles.iter().filter(|article| article.text_state == TextState::Pending || article.is_teaser);
        add_jobs(
            &mut *self.transaction,
            &PAGE_JOB,
            pending.map(|article| fetch_job(article.key.0, &article.url)).collect(),
            true,
        )
        .await
    }

    /// The articles that have one of these ids or addresses.
    pub async fn articles(&mut self, ids: &[&str], links: &[LinkKey]) -> Result<Vec<Article>> {
        let query = "SELECT * FROM articles WHERE key IN (
             SELECT key FROM articles WHERE id = ANY($1) UNION SELECT article FROM article_links WHERE link = ANY($2))";
        let links: &[i64] = bytemuck::cast_slice(links);
        sqlx::query(query)
            .bind(ids)
            .bind(links)
            .try_map(|row| read_article(&row))
            .fetch_all(&mut *self.transaction)
            .await
    }

    pub fn next_key(&mut self) -> ArticleKey {
        self.last_key += 1;
        ArticleKey(self.last_key)
    }

    pub async fn insert_articles(&mut self, articles: &[&Article]) -> Result<()> {
        self.added += articles.len() as i64;
        self.rows("articles", articles).copy(&mut self.transaction).await?;
        self.regroup(&Vec::from_iter(articles.iter().map(|article| article.key))).await
    }

    pub async fn update_articles(&mut self, articles: &[&Article]) -> Result<()> {
        if articles.is_empty() {
            return Ok(());
        }
        let staging =
            format!("CREATE TEMP TABLE revised ON COMMIT DROP AS SELECT {COLUMNS} FROM articles LIMIT 0");
        sqlx::raw_sql(sqlx::AssertSqlSafe(staging)).execute(&mut *self.transaction).await?;
        self.rows("revised", articles).copy(&mut self.transaction).await?;
        let update = format!(
            "UPDATE articles SET ({COLUMNS}) = ROW (revised.*) FROM revised WHERE revised.key = articles.key;
             DROP TABLE revised"
        );
        sqlx::raw_sql(sqlx::AssertSqlSafe(update)).execute(&mut *self.transaction).await?;
        self.regroup(&articles.iter().map(|article| article.key).collect::<Vec<_>>()).await
    }

    /// Its text is as it was, so nothing that was made from that is outdated.
    pub async fn note_text_problem(&mut self, article: &Article) -> Result<()> {
        let query = sqlx::query("UPDATE articles SET text_state = $2, text_problem = $3 WHERE key = $1")
            .bind(article.key.0);
        query
            .bind(<&str>::from(article.text_state))
            .bind(&article.text_problem)
            .execute(&mut *self.transaction)
            .await
            .map(drop)
    }

    /// Addresses that no article has yet.
    pub async fn add_links(&mut self, links: &[(LinkKey, ArticleKey)]) -> Result<()> {
        let mut rows = Rows::new("article_links", "link, article, revision");
        for (link, article) in links {
            rows.row().value(link.0 as i64).value(article.0).value(self.revision);
        }
        rows.copy(&mut self.transaction).await
    }

    /// Their matches and models go with the refits that this leaves.
    pub async fn delete_articles(&mut self, keys: &[ArticleKey]) -> Result<()> {
        self.hold_tweets().await?;
        let query = "WITH unlinked AS (DELETE FROM article_links WHERE article = ANY($1)),
             unqueued AS (DELETE FROM jobs WHERE kind = 'page' AND key = ANY($1)),
             named AS (INSERT INTO deleted_articles SELECT key, id FROM articles WHERE key = ANY($1))
             DELETE FROM articles WHERE key = ANY($1)";
        let deleted = sqlx::query(query).bind(key_numbers(keys)).execute(&mut *self.transaction).await?;
        self.added -= deleted.rows_affected() as i64;
        self.detach_from_uploads(keys).await?;
        self.regroup(keys).await?;
        self.recount(keys).await
    }

    /// Puts back earlier versions of articles. The addresses that they have gained since are freed.
    pub async fn restore_articles(&mut self, articles: &[&Article]) -> Result<()> {
        let addresses = articles.iter().flat_map(|article| article.aliases.iter().chain([&article.url]));
        let links = Vec::from_iter(addresses.filter_map(|address| Some(LinkKey::of(address)?.0 as i64)));
        let query = sqlx::query("DELETE FROM article_links WHERE article = ANY($1) AND link <> ALL($2)");
        let keys = Vec::from_iter(articles.iter().map(|article| article.key.0));
        let freed = query.bind(keys).bind(links).execute(&mut *self.transaction).await?;
        // Servers read all addresses again when a key has been used up without an article.
        self.last_key += i64::from(freed.rows_affected() > 0);
        self.update_articles(articles).await?;
        self.queue_pages(articles).await
    }

    /// Taking an upload back will leave these articles as they are.
    pub async fn detach_from_uploads(&mut self, keys: &[ArticleKey]) -> Result<()> {
        let records = Vec::from_iter(keys.iter().map(|key| key.0.to_string()));
        let records = Vec::from_iter(records.iter().map(String::as_str));
        forget_records(&mut self.transaction, UploadKind::Articles, &records).await
    }

    /// An article is named by its key, and a short link by its own.
    pub async fn note_upload(
        &mut self,
        upload: UploadId,
        kind: UploadKind,
        effects: Vec<(i64, Effect)>,
    ) -> Result<()> {
        let named = effects.into_iter().map(|(key, effect)| (key.to_string(), effect));
        note_effects(&mut self.transaction, upload, kind, named.collect()).await
    }

    pub async fn withdraw_upload<Record: DeserializeOwned>(
        &mut self,
        upload: UploadId,
    ) -> Result<Undo<Record>> {
        withdraw_records(&mut self.transaction, upload).await
    }

    /// Outdates an article's stored models, and queues it. False if the article is gone.
    pub async fn revise(&mut self, key: ArticleKey) -> Result<bool> {
        let query =
            sqlx::query("UPDATE articles SET revision = $2 WHERE key = $1").bind(key.0).bind(self.revision);
        let found = query.execute(&mut *self.transaction).await?.rows_affected() > 0;
        self.recount(&[key]).await?;
        Ok(found)
    }

    pub async fn recount(&mut self, keys: &[ArticleKey]) -> Result<()> {
        let query =
            "INSERT INTO refits (article, revision) SELECT unnest($1::bigint[]), $2 ON CONFLICT DO NOTHING";
        sqlx::query(query)
            .bind(key_numbers(keys))
            .bind(self.revision)
            .execute(&mut *self.transaction)
            .await?;
        Ok(())
    }

    /// Queues articles to be grouped into stories, and then to be recounted.
    pub async fn regroup(&mut self, keys: &[ArticleKey]) -> Result<()> {
        let query =
            "INSERT INTO regroups (article, revision) SELECT unnest($1::bigint[]), $2 ON CONFLICT DO NOTHING";
        sqlx::query(query)
            .bind(key_numbers(keys))
            .bind(self.revision)
            .execute(&mut *self.transaction)
            .await
            .map(drop)
    }

    pub async fn regroup_all(&mut self) -> Result<()> {
        let query = "INSERT INTO regroups (article, revision) SELECT key, $1 FROM articles";
        sqlx::query(query).bind(self.revision).execute(&mut *self.transaction).await.map(drop)
    }

    /// Queues the articles whose models another release stored in another format.
    pub async fn regroup_other_formats(&mut self, format: i64) -> Result<()> {
        let query = "WITH other AS MATERIALIZED (SELECT article FROM fits WHERE format < $2 OR format > $2)
             INSERT INTO regroups (article, revision) SELECT article, $1 FROM other";
        sqlx::query(query).bind(self.revision).bind(format).execute(&mut *self.transaction).await.map(drop)
    }

    /// For a transaction that changed no article, so that nothing made from the catalog is outdated.
    pub async fn commit_unchanged(self) -> Result<()> {
        self.transaction.commit().await
    }

    /// Commits, and makes the change show in this server's very next reply.
    pub async fn publish(mut self, changes: &Changes) -> Result<()> {
        let query = sqlx::query(
            "UPDATE catalog_head SET revision = $1, last_key = $2, articles = articles + $3,
                 loaded_at = CASE WHEN $3 > 1 THEN clock_timestamp() ELSE loaded_at END",
        );
        query
            .bind(self.revision)
            .bind(self.last_key)
            .bind(self.added)
            .execute(&mut *self.transaction)
            .await?;
        self.transaction.commit().await?;
        changes.announce();
        // The change is stored, so a failure here is not the caller's. The next poll makes up for it.
        let _ = changes.refresh().await;
        Ok(())
    }

    fn rows(&self, table: &str, articles: &[&Article]) -> Rows {
        let mut rows = Rows::new(table, COLUMNS);
        for article in articles {
            let row = rows.row().value(article.key.0).value(self.revision).value(article.id.as_str());
            row.value(&article.url).texts(&article.aliases).value(&article.domain);
            row.value(&article.title).value(article.title.as_deref().map(text::fold)).value(&article.body);
            row.value(&article.language).value(article.published_at).value(article.updated_at);
            row.value(article.chosen_window.from).value(article.chosen_window.to);
            row.value(<&str>::from(article.text_state)).value(&article.text_problem);
            row.texts(&article.words.require).texts(&article.words.exclude);
            row.value(article.is_teaser).value(&article.section).value(&article.byline);
            row.value(article.section.as_deref().map(folded_words))
                .value(article.byline.as_deref().map(folded_words));
        }
        rows
    }
}
