//! Holding the server still in the middle of a transaction, so that a test need not race it.

use std::time::{Duration, Instant};

use sqlx::{AssertSqlSafe, PgConnection};

use super::TestApp;

/// It opens when it is dropped.
pub struct Gate(PgConnection);

impl Gate {
    /// `event` is that of a trigger, such as `INSERT ON counts`.
    pub async fn after(app: &TestApp, event: &str) -> Self {
        Self::after_where(app, event, "true").await
    }

    /// Lets the rows pass that do not meet `condition`.
    pub async fn after_where(app: &TestApp, event: &str, condition: &str) -> Self {
        let mut connection = app.connect().await;
        let sql = format!(
            "CREATE OR REPLACE FUNCTION wait_at_gate() RETURNS trigger LANGUAGE plpgsql AS
                 'BEGIN PERFORM pg_advisory_xact_lock_shared(0, hashtext(TG_ARGV[0])); RETURN NULL; END';
             CREATE OR REPLACE TRIGGER gate AFTER {event} FOR EACH ROW WHEN ({condition}) EXECUTE FUNCTION wait_at_gate('{event}');
             SELECT pg_advisory_lock(0, hashtext('{event}'))"
        );
        sqlx::raw_sql(AssertSqlSafe(sql)).execute(&mut connection).await.unwrap();
        Self(connection)
    }

    /// Returns once the server has made the change, and cannot commit it.
    pub async fn reached(&mut self) {
        let is_waiting = "SELECT EXISTS (SELECT FROM pg_locks WHERE NOT granted AND pg_backend_pid() = ANY(pg_blocking_pids(pid)))";
        let deadline = Instant::now() + Duration::from_secs(120);
        while !sqlx::query_scalar::<_, bool>(is_waiting).fetch_one(&mut self.0).await.unwrap() {
            assert!(Instant::now() < deadline, "the server never came to the gate");
            tokio::time::sleep(Duration::from_millis(15)).await;
        }
    }
}
