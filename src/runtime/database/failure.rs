//! What can go wrong in the database, sorted by what a caller can do about it.

use std::borrow::Cow;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use sqlx::postgres::PgDatabaseError;

use crate::runtime::codes;
use crate::runtime::error::Error;
use crate::runtime::lock::locked;

/// Only a write shows whether an outside database has room, and a server that is not ready may get none.
const DISK_FULL_FOR: Duration = Duration::from_secs(60);

/// When the database last refused a write for lack of room. A process has one database.
static DISK_FULL_AT: Mutex<Option<Instant>> = Mutex::new(None);

pub fn was_disk_full_lately() -> bool {
    locked(&DISK_FULL_AT).is_some_and(|at| at.elapsed() < DISK_FULL_FOR)
}

pub fn note_successful_write() {
    *locked(&DISK_FULL_AT) = None;
}

/// One of the codes in Appendix A of the PostgreSQL manual, or nothing.
fn sql_state(error: &sqlx::Error) -> Cow<'_, str> {
    error.as_database_error().and_then(|refusal| refusal.code()).unwrap_or_default()
}

pub fn is_duplicate(error: &sqlx::Error) -> bool {
    // Citus passes on a worker's refusal of a COPY with its message, but not its code.
    sql_state(error) == "23505" || sql_state(error) == "XX000" && error.to_string().contains("_pkey_")
}

/// Trying again later may work.
pub fn is_transient(error: &sqlx::Error) -> bool {
    use sqlx::Error::{Io, PoolClosed, PoolTimedOut, Protocol, Tls};
    let states = ["3D000", "55000", "25006", "25P03", "08", "28", "40", "53", "57", "58"];
    matches!(error, Io(_) | Tls(_) | Protocol(_) | PoolTimedOut | PoolClosed)
        || states.iter().any(|start| sql_state(error).starts_with(start))
        || error.as_database_error().and_then(|refusal| refusal.try_downcast_ref()).is_some_and(is_lost_node)
}

/// Citus gives no code of its own when a node dies under a statement.
fn is_lost_node(error: &PgDatabaseError) -> bool {
    error.code() == "XX000"
        && (error.r#where().is_some_and(|context| context.contains("while executing command on"))
            || ["terminating connection", "postmaster was shut down"]
                .iter()
                .any(|start| error.message().starts_with(start)))
}

impl From<sqlx::Error> for Error {
    fn from(error: sqlx::Error) -> Self {
        match &*sql_state(&error) {
            "53100" => {
                *locked(&DISK_FULL_AT) = Some(Instant::now());
                Self::new(
                    codes::DISK_FULL,
                    "the database's disk is full: free some space, then send this again",
                )
            }
            "23503" => Self::new(
                codes::DELETED_MEANWHILE,
                "what this request names was deleted while it ran, so nothing was stored",
            ),
            "22021" | "22P05" => Self::new(codes::INVALID_FIELD, "a text holds a NUL character: remove it"),
            "22008" => Self::new(codes::INVALID_FIELD, "a time is out of range: use years 1 to 9999"),
            _ if is_transient(&error) => {
                tracing::debug!(%error, "the database is unavailable");
                Self::new(codes::DATABASE_UNAVAILABLE, "the database is unavailable: try again shortly")
            }
            _ => Self::internal(&error),
        }
    }
}
