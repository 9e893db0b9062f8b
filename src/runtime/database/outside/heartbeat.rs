//! Noticing a database that has gone without closing its connections, as in a failover.
//!
//! A query that is silent may only be slow. So one connection asks a trivial question every few seconds, and when
//! it breaks or falls silent, all the others are taken for dead too.

use std::sync::Arc;
use std::time::{Duration, Instant};

use sqlx::postgres::PgConnectOptions;
use sqlx::{AssertSqlSafe, ConnectOptions, Executor, PgConnection};
use tokio::time::{sleep, timeout};

use super::relay::Relay;
use crate::runtime::database::connect::{PING, SESSION_NAME, for_any_database};

const BEAT_EVERY: Duration = Duration::from_secs(3);
const LONGEST_SILENCE: Duration = Duration::from_secs(15);
const RECONNECT_EVERY: Duration = Duration::from_secs(1);

pub(super) async fn watch(options: PgConnectOptions, relay: Arc<Relay>) {
    let (options, mut closed_at) = (for_any_database(options), None);
    loop {
        match timeout(LONGEST_SILENCE, options.connect()).await {
            Ok(Ok(connection)) => {
                beat(connection, closed_at).await;
                tracing::warn!("the database stopped answering, so its connections are closed");
            }
            // It refused us, so it is not silent.
            Ok(Err(_)) => {
                sleep(RECONNECT_EVERY).await;
                continue;
            }
            Err(_) => {}
        }
        relay.close_all();
        closed_at = Some(Instant::now());
    }
}

/// Returns when the connection is lost.
async fn beat(mut connection: PgConnection, closed_at: Option<Instant>) {
    let mut statement = closed_at.map(end_abandoned_sessions);
    loop {
        let asked = connection.execute(AssertSqlSafe(statement.take().unwrap_or_else(|| PING.into())));
        // An error from the database is an answer too. If it ended the session, the next beat finds out.
        if !matches!(timeout(LONGEST_SILENCE, asked).await, Ok(Ok(_) | Err(sqlx::Error::Database(_)))) {
            return;
        }
        sleep(BEAT_EVERY).await;
    }
}

/// If only the way to the database broke, it still has our old sessions, and they hold their locks.
fn end_abandoned_sessions(closed_at: Instant) -> String {
    format!(
        "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = '{}'
             AND coalesce(xact_start, state_change) < now() - interval '{} milliseconds'",
        *SESSION_NAME,
        closed_at.elapsed().as_millis()
    )
}
