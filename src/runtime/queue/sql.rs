//! The tables `jobs` and `lanes`.

use std::time::Duration;

use sqlx::{PgExecutor, Result};

use super::job::{Job, JobKind, NewJob, Outcome};
use crate::runtime::database::pool::Database;

/// With `restart`, a job that is queued or has failed starts over. Announce the change after the commit.
pub async fn add_jobs(
    executor: impl PgExecutor<'_>,
    kind: &JobKind,
    jobs: Vec<NewJob<'_>>,
    restart: bool,
) -> Result<()> {
    if jobs.is_empty() {
        return Ok(());
    }
    // Rows go in in one order, so that two servers cannot deadlock.
    let query = "WITH given AS (SELECT * FROM unnest($2::bigint[], $3::text[], $4::text[]) AS given (key, argument, lane)),
             lanes AS (INSERT INTO lanes SELECT DISTINCT lane FROM given ORDER BY lane ON CONFLICT DO NOTHING)
        INSERT INTO jobs (kind, key, argument, lane) SELECT DISTINCT ON (key) $1, * FROM given ORDER BY key
        ON CONFLICT (kind, key) DO UPDATE SET argument = excluded.argument, lane = excluded.lane, attempts = 0, due_at = now() WHERE $5";
    let (keys, arguments, lanes): (Vec<_>, Vec<_>, Vec<_>) =
        jobs.into_iter().map(|job| (job.key, job.argument, job.lane)).collect();
    sqlx::query(query)
        .bind(kind.name)
        .bind(keys)
        .bind(arguments)
        .bind(lanes)
        .bind(restart)
        .execute(executor)
        .await
        .map(drop)
}

/// Leases the free lane that has waited longest, and returns it with some of its due jobs.
pub async fn claim(db: &Database, kind: &JobKind) -> Result<Option<(String, Vec<Job>)>> {
    let query = "WITH taken AS (
            UPDATE lanes SET free_at = now() + $3 * interval '1 second' WHERE lane = (
                SELECT lane FROM lanes WHERE free_at <= now()
                    AND EXISTS (SELECT FROM jobs WHERE jobs.lane = lanes.lane AND kind = $1 AND due_at <= now())
                ORDER BY free_at LIMIT 1 FOR UPDATE SKIP LOCKED)
            RETURNING lane)
        UPDATE jobs SET attempts = attempts + 1 WHERE kind = $1 AND key = ANY (ARRAY (
            SELECT key FROM jobs WHERE lane = (SELECT lane FROM taken) AND kind = $1 AND due_at <= now()
            ORDER BY due_at, key LIMIT $2 FOR UPDATE SKIP LOCKED))
        RETURNING lane, key, argument, attempts";
    let query =
        sqlx::query_as(query).bind(kind.name).bind(kind.jobs_per_turn as i64).bind(kind.lease.as_secs_f64());
    let rows = query.fetch_all(db).await?.into_iter();
    let (mut lanes, jobs): (Vec<_>, _) =
        rows.map(|(lane, key, argument, attempts)| (lane, Job { key, argument, attempts })).unzip();
    Ok(lanes.pop().map(|lane| (lane, jobs)))
}

pub async fn free_lane_in(db: &Database, lane: &str, time: Duration) -> Result<()> {
    let query = sqlx::query("UPDATE lanes SET free_at = now() + $2 * interval '1 second' WHERE lane = $1");
    query.bind(lane).bind(time.as_secs_f64()).execute(db).await.map(drop)
}

/// Does nothing to a job that has been restarted since it was claimed.
pub async fn finish(db: &Database, kind: &JobKind, job: &Job, outcome: &Outcome) -> Result<()> {
    let statement = |sql| sqlx::query(sql).bind(kind.name).bind(job.key).bind(job.attempts);
    let query = match outcome {
        Outcome { error: None, again_in: None, .. } => {
            statement("DELETE FROM jobs WHERE (kind, key, attempts) = ($1, $2, $3)")
        }
        Outcome { error, again_in, .. } => {
            let sql = "UPDATE jobs SET due_at = now() + $4 * interval '1 second', error = $5,
                    attempts = CASE WHEN $5 IS NULL THEN 0 ELSE attempts END
                WHERE (kind, key, attempts) = ($1, $2, $3)";
            statement(sql)
                .bind(again_in.map(|time| time.as_secs_f64()))
                .bind(error.as_ref().map(|error| error.replace('\0', "")))
        }
    };
    query.execute(db).await.map(drop)
}
