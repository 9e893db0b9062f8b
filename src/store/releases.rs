//! The releases that share the database.

use std::time::Duration;

use super::connect::MIGRATIONS;
use super::{Result, Store};

impl Store {
    /// Whether a newer release has migrated the tables, or has had a worker within the last `absence`.
    /// `rank` orders the releases that have the same migrations. A server that `works` also notes its own.
    pub async fn is_superseded(&self, rank: &[i64], works: bool, absence: Duration) -> Result<bool> {
        let query = "WITH noted AS (
                 INSERT INTO releases SELECT $1 || $2, now() WHERE $3 ON CONFLICT (rank) DO UPDATE SET seen_at = now())
             SELECT EXISTS (SELECT FROM _sqlx_migrations WHERE version > $1)
                 OR EXISTS (SELECT FROM releases WHERE rank > $1 || $2 AND seen_at > now() - $4 * interval '1 second')";
        let migration = MIGRATIONS.iter().map(|migration| migration.version).max();
        let query = sqlx::query_scalar(query).bind(migration).bind(rank).bind(works);
        Ok(query.bind(absence.as_secs_f64()).fetch_one(&self.pool).await?)
    }
}
