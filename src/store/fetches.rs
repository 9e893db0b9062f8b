//! The queue of addresses to fetch, which all servers share a host at a time.

use std::time::Duration;

use serde::Serialize;
use sqlx::{FromRow, PgExecutor};
use utoipa::ToSchema;

use super::error::undecodable;
use super::{Catalog, Result, Store};
use crate::links;
use crate::records::{Article, TextState};

/// Longer than a host's name can be, with a port.
const MAX_HOST_BYTES: usize = 260;

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::IntoStaticStr, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum FetchKind {
    Page,
    Feed,
    Link,
}

#[derive(Debug, Clone)]
pub struct Fetch {
    pub kind: FetchKind,
    pub key: i64,
    pub url: String,
    /// Since the last success, this one included.
    pub attempts: i32,
}

/// What becomes of a fetch after an attempt.
pub enum FetchOutcome {
    Done,
    /// It succeeded, and is due again after so long.
    Repeat(Duration),
    /// With no time to retry after, it is given up.
    Failed {
        error: String,
        retry_after: Option<Duration>,
    },
}

#[derive(Serialize, ToSchema, FromRow)]
pub struct FetchCounts {
    /// Articles whose page is still to be fetched.
    pub pages_waiting: i64,
    /// Articles whose page was given up. Each has the reason in `text_problem`.
    pub pages_failed: i64,
    /// Short links still to be followed. They wait for a server that runs with `--resolve-links`.
    pub links_waiting: i64,
    pub links_failed: i64,
}

/// Queues addresses by their keys. With `anew`, one that is queued or given up starts over.
pub(super) async fn queue(
    executor: impl PgExecutor<'_>,
    kind: FetchKind,
    addresses: &[(i64, &str)],
    anew: bool,
) -> Result<()> {
    // Rows go in in one order, so that two servers cannot deadlock.
    let query = "WITH given AS (
             SELECT * FROM unnest($2::bigint[], $3::text[], $4::text[]) AS given (key, url, host)
             WHERE $1 <> 'link' OR NOT EXISTS (SELECT FROM short_links WHERE short = key AND short <> long)),
         hosts AS (INSERT INTO fetch_hosts SELECT DISTINCT host FROM given ORDER BY host ON CONFLICT DO NOTHING)
         INSERT INTO fetches (kind, key, url, host) SELECT DISTINCT ON (key) $1, * FROM given ORDER BY key
         ON CONFLICT (kind, key) DO UPDATE SET url = excluded.url, host = excluded.host, attempts = 0, due_at = now() WHERE $5";
    let (keys, urls): (Vec<_>, Vec<_>) = addresses.iter().copied().unzip();
    let hosts: Vec<_> = urls.iter().map(|url| host_of(url)).collect();
    let query = sqlx::query(query).bind(<&str>::from(kind)).bind(keys).bind(urls).bind(hosts).bind(anew);
    Ok(query.execute(executor).await.map(drop)?)
}

fn host_of(url: &str) -> String {
    let host = links::domain_of(url);
    host[..host.floor_char_boundary(MAX_HOST_BYTES)].to_lowercase()
}

impl Catalog {
    /// Queues the pages of those that wait for theirs.
    pub async fn queue_pages(&mut self, articles: &[&Article]) -> Result<()> {
        let pending = articles.iter().filter(|article| article.text_state == TextState::Pending);
        let pages: Vec<_> = pending.map(|article| (article.key.0, article.url.as_str())).collect();
        if pages.is_empty() {
            Ok(())
        } else {
            queue(&mut *self.transaction, FetchKind::Page, &pages, true).await
        }
    }
}

impl Store {
    /// Queues those that are neither known nor queued already.
    pub async fn queue_short_links(&self, links: &[(i64, &str)]) -> Result<()> {
        queue(&self.pool, FetchKind::Link, links, false).await
    }

    /// Takes the host that has waited longest for the length of `lease`, with some of its due fetches.
    pub async fn claim_host(
        &self,
        with_links: bool,
        most: usize,
        lease: Duration,
    ) -> Result<Option<(String, Vec<Fetch>)>> {
        let query = "WITH due AS NOT MATERIALIZED (SELECT * FROM fetches WHERE due_at <= now() AND ($1 OR kind <> 'link')),
             taken AS (
                 UPDATE fetch_hosts SET free_at = now() + $3 * interval '1 second' WHERE host = (
                     SELECT host FROM fetch_hosts WHERE free_at <= now() AND EXISTS (SELECT FROM due WHERE due.host = fetch_hosts.host)
                     ORDER BY free_at LIMIT 1 FOR UPDATE SKIP LOCKED)
                 RETURNING host)
             UPDATE fetches SET attempts = attempts + 1 WHERE (kind, key) IN (
                 SELECT kind, key FROM fetches WHERE host = (SELECT host FROM taken) AND due_at <= now() AND ($1 OR kind <> 'link')
                 ORDER BY due_at LIMIT $2 FOR UPDATE SKIP LOCKED)
             RETURNING host, kind, key, url, attempts";
        let query = sqlx::query_as(query).bind(with_links).bind(most as i64).bind(lease.as_secs_f64());
        let rows: Vec<(String, String, i64, String, i32)> = query.fetch_all(&self.pool).await?;
        let Some(host) = rows.first().map(|row| row.0.clone()) else { return Ok(None) };
        let fetch = |(_, kind, key, url, attempts): (_, String, _, _, _)| {
            Ok(Fetch { kind: kind.parse().map_err(undecodable)?, key, url, attempts })
        };
        Ok(Some((host, rows.into_iter().map(fetch).collect::<Result<_>>()?)))
    }

    pub async fn release_host(&self, host: &str, pause: Duration) -> Result<()> {
        let query =
            sqlx::query("UPDATE fetch_hosts SET free_at = now() + $2 * interval '1 second' WHERE host = $1");
        Ok(query.bind(host).bind(pause.as_secs_f64()).execute(&self.pool).await.map(drop)?)
    }

    /// Does nothing to a fetch that has been queued anew since it was claimed.
    pub async fn finish_fetch(&self, fetch: &Fetch, outcome: FetchOutcome) -> Result<()> {
        let statement =
            |sql| sqlx::query(sql).bind(<&str>::from(fetch.kind)).bind(fetch.key).bind(fetch.attempts);
        let reschedule = |after: Option<Duration>, error: Option<String>| {
            let sql = "UPDATE fetches SET due_at = now() + $4 * interval '1 second', error = $5,
                     attempts = CASE WHEN $5 IS NULL THEN 0 ELSE attempts END
                 WHERE (kind, key, attempts) = ($1, $2, $3)";
            statement(sql).bind(after.map(|after| after.as_secs_f64())).bind(error)
        };
        let query = match outcome {
            FetchOutcome::Done => statement("DELETE FROM fetches WHERE (kind, key, attempts) = ($1, $2, $3)"),
            FetchOutcome::Repeat(after) => reschedule(Some(after), None),
            FetchOutcome::Failed { error, retry_after } => {
                reschedule(retry_after, Some(error.replace('\0', "")))
            }
        };
        Ok(query.execute(&self.pool).await.map(drop)?)
    }

    /// Makes every fetch that has failed due now.
    pub async fn retry_fetches(&self) -> Result<()> {
        let query = "UPDATE fetches SET due_at = now(), attempts = 0
             WHERE (kind, key) IN (SELECT kind, key FROM fetches WHERE error IS NOT NULL FOR UPDATE SKIP LOCKED)";
        Ok(sqlx::query(query).execute(&self.pool).await.map(drop)?)
    }

    pub async fn fetch_counts(&self) -> Result<FetchCounts> {
        let query = "SELECT * FROM
             (SELECT count(due_at) AS pages_waiting, count(*) - count(due_at) AS pages_failed
              FROM fetches JOIN articles USING (key) WHERE kind = 'page' AND text_state <> 'present') AS pages,
             (SELECT count(due_at) AS links_waiting, count(*) - count(due_at) AS links_failed
              FROM fetches WHERE kind = 'link' AND NOT EXISTS (SELECT FROM short_links WHERE short = key AND short <> long)) AS links";
        Ok(sqlx::query_as(query).fetch_one(&self.pool).await?)
    }
}
