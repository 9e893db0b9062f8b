//! Which address each short link stands for.
//!
//! One that was taken back leads to itself. Its row stays, so that other servers hear of the change.

use std::collections::BTreeMap;

use newsecho_core::links::{CanonicalUrl, LinkKey};
use newsecho_core::records::ArticleKey;
use rustc_hash::FxHashSet;
use sqlx::{PgExecutor, Result};

use crate::articles::sql::Catalog;
use crate::runtime::outbound::fetch_jobs::{fetch_job, fetch_kind};
use crate::runtime::{Database, JobKind, add_jobs};

/// The stored links that are among `shorts` or `longs`, or that lead to one of `shorts`.
pub async fn short_links_touching(
    catalog: &mut Catalog,
    shorts: &[LinkKey],
    longs: &[LinkKey],
) -> Result<Vec<(CanonicalUrl, CanonicalUrl)>> {
    let query = "SELECT short_url, long_url FROM short_links WHERE short <> long AND (short = ANY($1 || $2) OR long = ANY($1))";
    let (shorts, longs): (&[i64], &[i64]) = (bytemuck::cast_slice(shorts), bytemuck::cast_slice(longs));
    let rows: Vec<(String, String)> =
        sqlx::query_as(query).bind(shorts).bind(longs).fetch_all(&mut *catalog.transaction).await?;
    Ok(rows
        .iter()
        .filter_map(|(short, long)| CanonicalUrl::parse(short).ok().zip(CanonicalUrl::parse(long).ok()))
        .collect())
}

pub async fn short_links_by_key(catalog: &mut Catalog, keys: &[i64]) -> Result<Vec<CanonicalUrl>> {
    let query = sqlx::query_scalar("SELECT short_url FROM short_links WHERE short = ANY($1)").bind(keys);
    let addresses: Vec<String> = query.fetch_all(&mut *catalog.transaction).await?;
    Ok(addresses.iter().filter_map(|address| CanonicalUrl::parse(address).ok()).collect())
}

/// Takes each short link with its long one, and queues the articles whose counts they change.
pub async fn save_short_links(
    catalog: &mut Catalog,
    pairs: &BTreeMap<&CanonicalUrl, &CanonicalUrl>,
) -> Result<()> {
    let query = "WITH given AS (
             SELECT given.*, known.long AS former
             FROM unnest($1::bigint[], $2::bigint[], $3::text[], $4::text[]) AS given (short, long, short_url, long_url)
             LEFT JOIN short_links AS known USING (short) WHERE known.long IS DISTINCT FROM given.long),
         saved AS (
             INSERT INTO short_links SELECT short, long, short_url, long_url, $5 FROM given
             ON CONFLICT (short) DO UPDATE SET long = excluded.long, long_url = excluded.long_url, revision = $5)
         SELECT DISTINCT article FROM given JOIN article_links ON link = ANY (ARRAY[long, former])";
    let (shorts, short_urls): (Vec<_>, Vec<_>) =
        pairs.keys().map(|url| (url.key().0 as i64, url.as_str())).unzip();
    let (longs, long_urls): (Vec<_>, Vec<_>) =
        pairs.values().map(|url| (url.key().0 as i64, url.as_str())).unzip();
    let query = sqlx::query_scalar(query)
        .bind(shorts)
        .bind(longs)
        .bind(short_urls)
        .bind(long_urls)
        .bind(catalog.revision);
    let affected: Vec<i64> = query.fetch_all(&mut *catalog.transaction).await?;
    catalog.recount(&affected.into_iter().map(ArticleKey).collect::<Vec<_>>()).await
}

/// Each one's key, its spelling and that of its long one.
pub async fn short_links(
    db: impl PgExecutor<'_>,
    after: Option<i64>,
    limit: usize,
) -> Result<Vec<(i64, String, String)>> {
    let query = sqlx::query_as(
        "SELECT short, short_url, long_url FROM short_links WHERE short > $1 AND short <> long ORDER BY short LIMIT $2",
    );
    query.bind(after.unwrap_or(i64::MIN)).bind(limit as i64).fetch_all(db).await
}

pub async fn delete_short_links(catalog: &mut Catalog, keys: &[i64]) -> Result<()> {
    sqlx::query("DELETE FROM short_links WHERE short = ANY($1)")
        .bind(keys)
        .execute(&mut *catalog.transaction)
        .await
        .map(drop)
}

/// Says whether the stored keys were made by older rules.
pub async fn raise_link_rules(catalog: &mut Catalog, version: u32) -> Result<bool> {
    let query =
        sqlx::query("UPDATE catalog_head SET link_rules = $1 WHERE link_rules < $1").bind(version as i32);
    Ok(query.execute(&mut *catalog.transaction).await?.rows_affected() > 0)
}

/// Each article's key, with its address and aliases.
pub async fn article_addresses(
    catalog: &mut Catalog,
    after: i64,
    limit: usize,
) -> Result<Vec<(i64, Vec<String>)>> {
    let query =
        sqlx::query_as("SELECT key, url || aliases FROM articles WHERE key > $1 ORDER BY key LIMIT $2");
    query.bind(after).bind(limit as i64).fetch_all(&mut *catalog.transaction).await
}

/// Gives each link that no article has to the first of the articles that it comes with.
pub async fn claim_links(catalog: &mut Catalog, links: Vec<(LinkKey, i64)>) -> Result<()> {
    let (links, articles): (Vec<_>, Vec<_>) =
        links.into_iter().map(|(link, article)| (link.0 as i64, article)).unzip();
    let query = "INSERT INTO article_links SELECT link, min(article), $3
         FROM unnest($1::bigint[], $2::bigint[]) AS given (link, article) GROUP BY link ON CONFLICT DO NOTHING";
    sqlx::query(query)
        .bind(links)
        .bind(articles)
        .bind(catalog.revision)
        .execute(&mut *catalog.transaction)
        .await
        .map(drop)
}

pub async fn correct_outlets(
    catalog: &mut Catalog,
    (articles, outlets): (Vec<i64>, Vec<String>),
) -> Result<()> {
    let query =
        "UPDATE articles SET domain = outlet FROM unnest($1::bigint[], $2::text[]) AS given (article, outlet)
         WHERE key = article AND domain <> outlet";
    sqlx::query(query).bind(articles).bind(outlets).execute(&mut *catalog.transaction).await.map(drop)
}

pub const LINK_JOB: JobKind = fetch_kind("link");

/// Queues those that are neither known nor queued already.
pub async fn queue_short_links(db: &Database, links: &[(i64, &str)]) -> Result<()> {
    let query = sqlx::query_scalar("SELECT short FROM short_links WHERE short = ANY($1) AND short <> long");
    let known = FxHashSet::<i64>::from_iter(
        query.bind(Vec::from_iter(links.iter().map(|link| link.0))).fetch_all(db).await?,
    );
    let unknown = links.iter().filter(|(key, _)| !known.contains(key));
    add_jobs(db, &LINK_JOB, unknown.map(|&(key, url)| fetch_job(key, url)).collect(), false).await
}
