//! Which address each short link stands for.
//!
//! One that was taken back leads to itself. Its row stays, so that other servers hear of the change.

use std::collections::BTreeMap;

use super::{Catalog, Result, Store};
use crate::links::{CanonicalUrl, LinkKey};
use crate::records::ArticleKey;

impl Catalog {
    /// The stored links that are among `shorts` or `longs`, or that lead to one of `shorts`.
    pub async fn short_links_touching(
        &mut self,
        shorts: &[LinkKey],
        longs: &[LinkKey],
    ) -> Result<Vec<(CanonicalUrl, CanonicalUrl)>> {
        let query = "SELECT short_url, long_url FROM short_links WHERE short <> long AND (short = ANY($1 || $2) OR long = ANY($1))";
        let (shorts, longs): (&[i64], &[i64]) = (bytemuck::cast_slice(shorts), bytemuck::cast_slice(longs));
        let rows: Vec<(String, String)> =
            sqlx::query_as(query).bind(shorts).bind(longs).fetch_all(&mut *self.transaction).await?;
        Ok(rows
            .iter()
            .filter_map(|(short, long)| CanonicalUrl::parse(short).ok().zip(CanonicalUrl::parse(long).ok()))
            .collect())
    }

    pub async fn short_links_by_key(&mut self, keys: &[i64]) -> Result<Vec<CanonicalUrl>> {
        let query = sqlx::query_scalar("SELECT short_url FROM short_links WHERE short = ANY($1)").bind(keys);
        let addresses: Vec<String> = query.fetch_all(&mut *self.transaction).await?;
        Ok(addresses.iter().filter_map(|address| CanonicalUrl::parse(address).ok()).collect())
    }

    /// Takes each short link with its long one, and queues the articles whose counts they change.
    pub async fn save_short_links(&mut self, pairs: &BTreeMap<&CanonicalUrl, &CanonicalUrl>) -> Result<()> {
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
            .bind(self.revision);
        let affected: Vec<i64> = query.fetch_all(&mut *self.transaction).await?;
        self.recount(&affected.into_iter().map(ArticleKey).collect::<Vec<_>>()).await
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

    /// Each one's key, its spelling and that of its long one.
    pub async fn short_links(&self, after: Option<i64>, limit: usize) -> Result<Vec<(i64, String, String)>> {
        let query = sqlx::query_as(
            "SELECT short, short_url, long_url FROM short_links WHERE short > $1 AND short <> long ORDER BY short LIMIT $2",
        );
        Ok(query.bind(after.unwrap_or(i64::MIN)).bind(limit as i64).fetch_all(&self.pool).await?)
    }
}
