//! Reading articles and their addresses.

use std::hash::Hash;

use newsecho_core::classify::ArticleClasses;
use newsecho_core::links::LinkKey;
use newsecho_core::records::{Article, ArticleId, ArticleKey, EditorWords, Headline, MatcherId, Period};
use newsecho_core::stories::StoryId;
use rustc_hash::FxHashMap;
use serde::Serialize;
use sqlx::postgres::PgRow;
use sqlx::{Postgres, QueryBuilder, Result, Row};
use utoipa::ToSchema;

use crate::runtime::{Database, from_row, undecodable};

/// For `translate`: curly quotes and dashes, and those that a keyboard has.
const STRAIGHTENED: &str = r#"'‘’ʼ“”–—', '''''''""--'"#;

/// Selects articles. The default selects all.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct ArticleFilter {
    pub published: Period,
    /// This outlet or its subdomains.
    pub domain: Option<String>,
    /// Folded words that the title must all hold.
    pub title_words: Vec<String>,
    /// Addresses that must all be its own.
    pub links: Vec<LinkKey>,
    pub section: Option<String>,
    pub byline: Option<String>,
    /// Those that are set must match.
    pub classes: ArticleClasses,
}

impl ArticleFilter {
    /// Appends `AND` conditions on `articles`.
    pub fn push_to(&self, query: &mut QueryBuilder<Postgres>) {
        if let Some(from) = self.published.from {
            query.push(" AND articles.published_at >= ").push_bind(from);
        }
        if let Some(to) = self.published.to {
            query.push(" AND articles.published_at < ").push_bind(to);
        }
        if let Some(domain) = &self.domain {
            query
                .push(" AND starts_with(reverse('.' || articles.domain), reverse('.' || ")
                .push_bind(domain)
                .push("))");
        }
        let ArticleClasses { category, tone } = self.classes;
        for (column, name) in [("category", category.map(<&str>::from)), ("tone", tone.map(<&str>::from))] {
            if let Some(name) = name {
                query.push(format!(
                    " AND articles.key IN (SELECT article FROM article_classes WHERE {column} = "
                ));
                query.push_bind(name).push(")");
            }
        }
        for word in &self.title_words {
            query.push(format!(" AND strpos(translate(articles.folded_title, {STRAIGHTENED}), translate("));
            query.push_bind(word).push(format!(", {STRAIGHTENED})) > 0"));
        }
        for link in &self.links {
            query
                .push(" AND articles.key IN (SELECT article FROM article_links WHERE link = ")
                .push_bind(link.0 as i64)
                .push(")");
        }
        if let Some(section) = &self.section {
            query.push(" AND articles.folded_section = ").push_bind(folded_words(section));
        }
        if let Some(byline) = &self.byline {
            query.push(" AND strpos(articles.folded_byline, ").push_bind(folded_words(byline)).push(") > 0");
        }
    }
}

/// With a space on each side of each word, so that `Ann Lee` is no part of `Joann Leeds`.
pub(super) fn folded_words(name: &str) -> String {
    let folded = newsecho_core::text::fold(name);
    let words = folded.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.fold(" ".into(), |all, word| all + word + " ")
}

pub fn read_article(row: &PgRow) -> Result<Article> {
    Ok(Article {
        key: ArticleKey(row.try_get("key")?),
        id: ArticleId::new(row.try_get::<String, _>("id")?).map_err(undecodable)?,
        url: row.try_get("url")?,
        aliases: row.try_get::<Option<_>, _>("aliases")?.unwrap_or_default(),
        domain: row.try_get("domain")?,
        title: row.try_get("title")?,
        body: row.try_get("body")?,
        is_teaser: row.try_get("teaser")?,
        section: row.try_get("section")?,
        byline: row.try_get("byline")?,
        language: row.try_get("language")?,
        published_at: row.try_get("published_at")?,
        updated_at: row.try_get("updated_at")?,
        chosen_window: Period { from: row.try_get("window_from")?, to: row.try_get("window_to")? },
        words: EditorWords {
            require: row.try_get::<Option<_>, _>("require")?.unwrap_or_default(),
            exclude: row.try_get::<Option<_>, _>("exclude")?.unwrap_or_default(),
        },
        text_state: row.try_get::<&str, _>("text_state")?.parse().map_err(undecodable)?,
        text_problem: row.try_get("text_problem")?,
        active_matcher: row
            .try_get::<Option<_>, _>("active_matcher")?
            .map_or(MatcherId::BuiltIn, MatcherId::Trained),
    })
}

pub async fn article(db: &Database, id: &ArticleId) -> Result<Option<Article>> {
    sqlx::query("SELECT * FROM articles WHERE id = $1")
        .bind(id.as_str())
        .try_map(|row| read_article(&row))
        .fetch_optional(db)
        .await
}

/// The article at an address, or at the address that a short link is known to stand for.
pub async fn article_at(db: &Database, link: LinkKey) -> Result<Option<Article>> {
    let query = "SELECT articles.* FROM article_links JOIN articles ON key = article
         WHERE link IN ($1, (SELECT long FROM short_links WHERE short = $1)) ORDER BY link = $1 DESC LIMIT 1";
    sqlx::query(query).bind(link.0 as i64).try_map(|row| read_article(&row)).fetch_optional(db).await
}

pub async fn article_ids(db: &Database, keys: &[ArticleKey]) -> Result<Vec<(ArticleKey, ArticleId)>> {
    let query = sqlx::query_as("SELECT key, id FROM articles WHERE key = ANY($1)").bind(key_numbers(keys));
    let named = |(key, id): (i64, String)| Ok((ArticleKey(key), ArticleId::new(id).map_err(undecodable)?));
    query.fetch_all(db).await?.into_iter().map(named).collect()
}

/// The last registered first.
pub async fn articles(
    db: &Database,
    filter: &ArticleFilter,
    after: Option<ArticleKey>,
    limit: usize,
) -> Result<Vec<Article>> {
    let mut query = QueryBuilder::new("SELECT * FROM articles WHERE key < ");
    query.push_bind(after.map_or(i64::MAX, |key| key.0));
    filter.push_to(&mut query);
    query.push(" ORDER BY key DESC LIMIT ").push_bind(limit as i64);
    query.build().try_map(|row| read_article(&row)).fetch_all(db).await
}

/// The addresses registered after a revision, each with its article.
pub async fn article_links_since(db: &Database, revision: i64) -> Result<Vec<(LinkKey, ArticleKey)>> {
    let query = sqlx::query_as("SELECT link, article FROM article_links WHERE revision > $1");
    let rows: Vec<(i64, i64)> = query.bind(revision).fetch_all(db).await?;
    Ok(rows.into_iter().map(|(link, article)| (LinkKey(link as u64), ArticleKey(article))).collect())
}

pub fn key_numbers(keys: &[ArticleKey]) -> Vec<i64> {
    keys.iter().map(|key| key.0).collect()
}

pub const HEADLINE_COLUMNS: &str = "articles.id, title, url, domain, published_at";

pub fn headline(row: &PgRow) -> sqlx::Result<Headline> {
    Ok(Headline {
        id: ArticleId::new(row.try_get::<String, _>("id")?).map_err(undecodable)?,
        title: row.try_get("title")?,
        url: row.try_get("url")?,
        domain: row.try_get("domain")?,
        published_at: row.try_get("published_at")?,
    })
}

#[derive(Serialize, ToSchema)]
pub struct OutletCount {
    #[schema(example = "news.example")]
    pub domain: String,
    pub articles: i64,
}

from_row!(OutletCount { domain, articles });

pub async fn outlets(db: &Database) -> Result<Vec<OutletCount>> {
    let query = "SELECT domain, count(*) AS articles FROM articles GROUP BY domain ORDER BY 2 DESC, 1";
    sqlx::query_as(query).fetch_all(db).await
}

/// Of those that have been read.
pub async fn article_classes(
    db: &Database,
    keys: &[ArticleKey],
) -> Result<FxHashMap<ArticleKey, ArticleClasses>> {
    let query = sqlx::query_as("SELECT article, category, tone FROM article_classes WHERE article = ANY($1)");
    let rows: Vec<(i64, Option<String>, Option<String>)> =
        query.bind(key_numbers(keys)).fetch_all(db).await?;
    let classes = rows.into_iter().map(|(key, category, tone)| {
        let category = category.and_then(|name| name.parse().ok());
        (ArticleKey(key), ArticleClasses { category, tone: tone.and_then(|name| name.parse().ok()) })
    });
    Ok(classes.collect())
}

/// Of those that have been grouped.
pub async fn story_ids(db: &Database, keys: &[ArticleKey]) -> Result<FxHashMap<ArticleKey, StoryId>> {
    let query = sqlx::query_as("SELECT article, story FROM story_articles WHERE article = ANY($1)");
    let rows = query.bind(key_numbers(keys)).fetch_all(db).await?;
    Ok(rows.into_iter().map(|(key, story)| (ArticleKey(key), StoryId(story))).collect())
}

/// Of the articles that have not changed since they were fitted.
pub async fn fitted_windows(db: &Database, articles: &[ArticleKey]) -> Result<FxHashMap<ArticleKey, Period>> {
    if articles.is_empty() {
        return Ok(FxHashMap::default());
    }
    let query = "SELECT key, fits.window_from, fits.window_to FROM articles
         JOIN fits ON (shard, article, fits.revision) = (key % 16, key, articles.revision) WHERE key = ANY($1)";
    let rows = sqlx::query_as(query).bind(key_numbers(articles)).fetch_all(db).await?;
    Ok(rows.into_iter().map(|(key, from, to)| (ArticleKey(key), Period { from, to })).collect())
}

/// Each short link saved after a revision of the catalog, with the key and spelling of its long one.
pub async fn short_links_since(db: &Database, revision: i64) -> Result<Vec<(LinkKey, LinkKey, String)>> {
    let query =
        sqlx::query_as("SELECT short, long, long_url FROM short_links WHERE revision > $1").bind(revision);
    let rows: Vec<(i64, i64, String)> = query.fetch_all(db).await?;
    Ok(rows
        .into_iter()
        .map(|(short, long, url)| (LinkKey(short as u64), LinkKey(long as u64), url))
        .collect())
}
