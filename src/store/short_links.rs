//! Which address each short link stands for.

use std::collections::BTreeMap;

use super::{Catalog, Result, Store};
use crate::links::{CanonicalUrl, LinkKey};
use crate::records::ArticleKey;

impl Catalog {
    /// Takes pairs of short and long, queues the articles whose counts they change, and returns how many were news.
    pub async fn save_short_links(&mut self, pairs: &[(CanonicalUrl, CanonicalUrl)]) -> Result<u64> {
        let pairs: BTreeMap<_, _> = pairs.iter().map(|(short, long)| (short, long)).collect();
        let query = "WITH given AS (
                 SELECT given.*, known.long AS former
                 FROM unnest($1::bigint[], $2::bigint[], $3::text[], $4::text[]) AS given (short, long, short_url, long_url)
                 LEFT JOIN short_links AS known USING (short) WHERE known.long IS DISTINCT FROM given.long),
             saved AS (
                 INSERT INTO short_links SELECT short, long, short_url, long_url, $5 FROM given
                 ON CONFLICT (short) DO UPDATE SET long = excluded.long, long_url = excluded.long_url, revision = $5)
             SELECT (SELECT count(*) FROM given), ARRAY (
                 SELECT DISTINCT article FROM given JOIN article_links ON link = ANY (ARRAY[long, former]))";
        let (shorts, short_urls): (Vec<_>, Vec<_>) =
            pairs.keys().map(|url| (url.key().0 as i64, url.as_str())).unzip();
        let (longs, long_urls): (Vec<_>, Vec<_>) =
            pairs.values().map(|url| (url.key().0 as i64, url.as_str())).unzip();
        let query = sqlx::query_as(query)
            .bind(shorts)
            .bind(longs)
            .bind(short_urls)
            .bind(long_urls)
            .bind(self.revision);
        let (saved, affected): (i64, Vec<i64>) = query.fetch_one(&mut *self.transaction).await?;
        self.recount(&affected.into_iter().map(ArticleKey).collect::<Vec<_>>()).await?;
        Ok(saved as u64)
    }
}

impl Store {
    /// Each short link saved after a revision of the catalog, with the key and spelling of its long one.
    pub async fn short_links_since(&self, revision: i64) -> Result<Vec<(LinkKey, LinkKey, String)>> {
        let query = sqlx::query_as("SELECT short, long, long_url FROM short_links WHERE revision > $1")
            .bind(revision);
        let rows: Vec<(i64, i64, String)> = query.fetch_all(&self.pool).await?;
        Ok(rows
            .into_iter()
            .map(|(short, long, url)| (LinkKey(short as u64), LinkKey(long as u64), url))
            .collect())
    }

    pub async fn catalog_revision(&self) -> Result<i64> {
        Ok(sqlx::query_scalar("SELECT revision FROM catalog_head").fetch_one(&self.pool).await?)
    }
}
