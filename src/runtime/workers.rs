//! The servers that do background work on one database. Those of the newest release share it, and the others stand down,
//! since two releases would keep refitting each other's models.

use std::env;
use std::time::Duration;

use super::database::connect::{MIGRATIONS, SESSION_NAME};
use super::database::pool::Database;

pub const REPORT_EVERY: Duration = Duration::from_secs(5);

/// A worker that has not been seen for this long has stopped, and the others take its work.
const ABSENCE: Duration = Duration::from_secs(30);

/// What a server says of itself.
pub struct Presence {
    /// Of its stored models. They tell apart builds that have one version, so that exactly one of them works.
    pub formats: [i64; 2],
    /// False in a server that only answers requests, for which no other stands down.
    pub works: bool,
    /// Until then, the others keep its share.
    pub is_matching: bool,
}

impl Presence {
    /// Notes that this server is running. True if it is superseded: a newer release has migrated the tables, or has a worker running.
    pub async fn report(&self, db: &Database) -> sqlx::Result<bool> {
        let query = "WITH forgotten AS (DELETE FROM workers WHERE seen_at < now() - interval '1 day' AND name <> $5),
                noted AS (INSERT INTO workers SELECT $5, $1 || $2, $6, now() WHERE $3
                    ON CONFLICT (name) DO UPDATE SET is_matching = $6, seen_at = now())
            SELECT EXISTS (SELECT FROM _sqlx_migrations WHERE version > $1)
                OR EXISTS (SELECT FROM workers WHERE rank > $1 || $2 AND seen_at > now() - $4 * interval '1 second')";
        let migration = MIGRATIONS.iter().map(|migration| migration.version).max();
        let version =
            env!("CARGO_PKG_VERSION").split(['.', '-']).take(3).filter_map(|part| part.parse().ok());
        let query =
            sqlx::query_scalar(query).bind(migration).bind(Vec::from_iter(version.chain(self.formats)));
        let query = query.bind(self.works).bind(ABSENCE.as_secs_f64()).bind(&*SESSION_NAME);
        query.bind(self.is_matching).fetch_one(db).await
    }
}

/// A worker that hangs would keep its shards, and whatever else it has locked. Its transactions are rolled back.
pub async fn end_hung_sessions(db: &Database) -> sqlx::Result<()> {
    let query = "WITH hung AS MATERIALIZED (
            SELECT pid FROM pg_stat_activity JOIN workers ON name = application_name
            WHERE datname = current_database() AND usename = current_user AND name <> $1 AND is_matching
                AND greatest(seen_at, xact_start) < now() - $2 * interval '1 second' AND xact_start IS NOT NULL)
        SELECT pg_terminate_backend(pid) FROM hung";
    let ended = sqlx::query(query).bind(&*SESSION_NAME).bind(ABSENCE.as_secs_f64()).execute(db).await?;
    if ended.rows_affected() > 0 {
        tracing::warn!("another server hangs, so its transactions were ended and its work passes on");
    }
    Ok(())
}

/// This server's place among those that match, from 0, and how many they are.
/// One that has died is missed at once, unless a pooler hides its sessions.
pub async fn place_among_matchers(db: &Database) -> sqlx::Result<(i64, i64)> {
    let query = "SELECT count(*) FILTER (WHERE name < $1), count(*) + 1 FROM workers
        WHERE name <> $1 AND is_matching AND seen_at > now() - $2 * interval '1 second'
            AND rank = (SELECT rank FROM workers WHERE name = $1)
            AND ($3 OR name IN (SELECT application_name FROM pg_stat_activity WHERE datname = current_database()))";
    sqlx::query_as(query)
        .bind(&*SESSION_NAME)
        .bind(ABSENCE.as_secs_f64())
        .bind(db.is_behind_pooler)
        .fetch_one(db)
        .await
}
