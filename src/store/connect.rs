//! Opening the database, and bringing its tables up to date.

use std::time::Duration;

use sqlx::migrate::{MigrateError, Migrator};
use sqlx::postgres::{PgConnectOptions, PgPoolOptions};
use sqlx::{ConnectOptions, Connection, Executor, PgConnection};

use super::{Result, Store};

pub(super) static MIGRATIONS: Migrator = sqlx::migrate!();

/// Several servers fit in Postgres's default of 100.
const MAX_CONNECTIONS: u32 = 24;

/// How long a request waits for a database that is gone before it is told so.
const PATIENCE: Duration = Duration::from_secs(2);

const FIRST_CONNECTION_PATIENCE: Duration = Duration::from_secs(10);

/// Compiling queries costs more than ours take. Our filters are optional, so a plan must see their values.
/// The keepalives free the shards of a server whose machine has vanished.
const SESSION: &str =
    "SET jit = off; SET plan_cache_mode = force_custom_plan; SET client_min_messages = warning;
    SET tcp_keepalives_idle = 10; SET tcp_keepalives_interval = 5; SET tcp_keepalives_count = 3";

#[derive(Debug, thiserror::Error)]
pub enum ConnectError {
    #[error("cannot reach the database ({0}): check DATABASE_URL, or unset it to use a private Postgres")]
    Unreachable(String),
    #[error("the database's encoding is {0}: create one with ENCODING 'UTF8' and point DATABASE_URL at it")]
    Encoding(String),
    #[error(
        "the database was written by a newer newsecho and is untouched: run that release, or restore an older backup"
    )]
    FromNewerRelease,
    #[error(
        "cannot set up the database's tables ({0}): use a database of newsecho's own, in which its user may create tables"
    )]
    Migration(MigrateError),
}

/// One connection, to a database that is left as it is.
pub(super) async fn connect_once(options: &PgConnectOptions) -> Result<PgConnection, ConnectError> {
    let options = options.clone().disable_statement_logging();
    let first = tokio::time::timeout(FIRST_CONNECTION_PATIENCE, options.connect()).await;
    let mut connection =
        first.map_err(|_| ConnectError::Unreachable("no answer".into()))?.map_err(unreachable)?;
    connection.execute(SESSION).await.map_err(unreachable)?;
    let encoding = sqlx::query_scalar("SHOW server_encoding").fetch_one(&mut connection).await;
    let encoding: String = encoding.map_err(unreachable)?;
    if encoding == "UTF8" { Ok(connection) } else { Err(ConnectError::Encoding(encoding)) }
}

fn unreachable(error: sqlx::Error) -> ConnectError {
    ConnectError::Unreachable(error.to_string())
}

impl Store {
    pub async fn connect(options: PgConnectOptions) -> Result<Self, ConnectError> {
        let options = options.application_name("newsecho").disable_statement_logging();
        let mut connection = connect_once(&options).await?;
        MIGRATIONS.run(&mut connection).await.map_err(|error| match error {
            MigrateError::VersionMissing(_) => ConnectError::FromNewerRelease,
            other => ConnectError::Migration(other),
        })?;
        connection.close().await.map_err(unreachable)?;
        let pool = PgPoolOptions::new()
            .max_connections(MAX_CONNECTIONS)
            .acquire_timeout(PATIENCE)
            .after_connect(|connection, _| {
                Box::pin(async move { connection.execute(SESSION).await.map(drop) })
            })
            .connect_lazy_with(options);
        Ok(Self { pool })
    }

    pub async fn ping(&self) -> Result<()> {
        Ok(self.pool.acquire().await?.ping().await?)
    }
}
