//! The jobs that fetch pages, feeds and short links.

use serde::Serialize;
use sqlx::Result;
use utoipa::ToSchema;

use crate::runtime::{Database, from_row};

#[derive(Serialize, ToSchema)]
pub struct FetchCounts {
    /// Articles whose page is still to be fetched.
    pub pages_waiting: i64,
    /// Articles whose page was given up. Each has the reason in `text_problem`.
    pub pages_failed: i64,
    /// Short links still to be followed. They wait for a server that runs with `--resolve-links`.
    pub links_waiting: i64,
    pub links_failed: i64,
}

from_row!(FetchCounts { pages_waiting, pages_failed, links_waiting, links_failed });

/// Makes every fetch that has failed due now.
pub async fn retry_fetches(db: &Database) -> Result<()> {
    let query = "UPDATE jobs SET due_at = now(), attempts = 0
         WHERE (kind, key) IN (SELECT kind, key FROM jobs WHERE kind IN ('page', 'feed', 'link') AND error IS NOT NULL FOR UPDATE SKIP LOCKED)";
    sqlx::query(query).execute(db).await.map(drop)
}

pub async fn fetch_counts(db: &Database) -> Result<FetchCounts> {
    let query = "SELECT * FROM
         (SELECT count(due_at) AS pages_waiting, count(*) - count(due_at) AS pages_failed
          FROM jobs JOIN articles USING (key) WHERE kind = 'page' AND (text_state <> 'present' OR teaser)) AS pages,
         (SELECT count(due_at) AS links_waiting, count(*) - count(due_at) AS links_failed
          FROM jobs WHERE kind = 'link' AND NOT EXISTS (SELECT FROM short_links WHERE short = key AND short <> long)) AS links";
    sqlx::query_as(query).fetch_one(db).await
}
