//! Standing down for a newer release. Two releases would otherwise keep refitting each other's models.

use std::env;
use std::time::Duration;

use super::database::connect::MIGRATIONS;
use super::database::pool::Database;

pub const RELEASE_CHECK_EVERY: Duration = Duration::from_secs(5);

/// A release that has not been seen for this long has stopped, and an older one takes the work back.
const ABSENCE: Duration = Duration::from_secs(30);

#[derive(Clone)]
pub struct Release {
    /// Of its stored models. They tell apart builds that have one version, so that exactly one of them works.
    pub formats: [i64; 2],
    /// False in a server that only answers requests, for which no other stands down.
    pub works: bool,
}

impl Release {
    /// Notes that this release is running. True if a newer one has migrated the tables, or has a worker running.
    pub async fn is_superseded(&self, db: &Database) -> sqlx::Result<bool> {
        let query = "WITH noted AS (
                INSERT INTO releases SELECT $1 || $2, now() WHERE $3 ON CONFLICT (rank) DO UPDATE SET seen_at = now())
            SELECT EXISTS (SELECT FROM _sqlx_migrations WHERE version > $1)
                OR EXISTS (SELECT FROM releases WHERE rank > $1 || $2 AND seen_at > now() - $4 * interval '1 second')";
        let migration = MIGRATIONS.iter().map(|migration| migration.version).max();
        let version =
            env!("CARGO_PKG_VERSION").split(['.', '-']).take(3).filter_map(|part| part.parse().ok());
        let query =
            sqlx::query_scalar(query).bind(migration).bind(Vec::from_iter(version.chain(self.formats)));
        query.bind(self.works).bind(ABSENCE.as_secs_f64()).fetch_one(db).await
    }
}
