//! Opening the database, and bringing its tables up to date.

use std::sync::LazyLock;
use std::time::Duration;

use include_dir::{Dir, File, include_dir};
use sqlx::migrate::{MigrateError, Migration, MigrationType, Migrator};
use sqlx::postgres::PgConnectOptions;
use sqlx::{ConnectOptions, Connection, Executor, PgConnection, Result, Row, SqlStr};

use super::pool::Database;

/// The migrator's own lock lasts for a session, which a pooler would pass on to others.
pub static MIGRATIONS: LazyLock<Migrator> = LazyLock::new(|| {
    static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/migrations");
    let migration = |file: &'static File| {
        let (number, name) = file.path().file_stem()?.to_str()?.split_once('_')?;
        let sql = SqlStr::from_static(file.contents_utf8()?);
        Some(Migration::new(
            number.parse().ok()?,
            name.replace('_', " ").into(),
            MigrationType::Simple,
            sql,
            false,
        ))
    };
    let migrations =
        FILES.files().map(|file| migration(file).expect("a migration's name is NUMBER_words.sql"));
    Migrator { locking: false, ..Migrator::with_migrations(migrations.collect()) }
});

/// Servers that start together migrate one after the other. The number is "newsecho" in ASCII.
/// Citus can change several tables in one transaction only over one connection to each node.
pub const BEGIN_MIGRATING: &str = "BEGIN; SET LOCAL citus.multi_shard_modify_mode = sequential; SELECT pg_advisory_xact_lock(7954895654325807215)";

/// Tells this process's sessions from those of other servers.
pub static SESSION_NAME: LazyLock<String> =
    LazyLock::new(|| format!("newsecho {:016x}", rand::random::<u64>()));

/// Waits for no table. On a cluster it asks every node, since one that is down or hangs fails most requests.
pub(super) const PING: &str = "DO $$ BEGIN IF to_regclass('pg_dist_node') IS NOT NULL THEN
        IF EXISTS (SELECT FROM pg_dist_node WHERE CASE WHEN isactive AND groupid <> 0 AND noderole = 'primary'
            THEN NOT citus_check_connection_to_node(nodename, nodeport) END) THEN RAISE connection_failure; END IF;
    END IF; END $$";

const FIRST_CONNECTION_TIMEOUT: Duration = Duration::from_secs(10);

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
        "cannot set up the database's tables ({0}): use a database of newsecho's own, in which its user may create tables, and on Citus the coordinator"
    )]
    Migration(MigrateError),
}

/// PgBouncer refuses a client that sets `extra_float_digits`.
pub fn for_any_database(options: PgConnectOptions) -> PgConnectOptions {
    options.application_name(&SESSION_NAME).extra_float_digits(None).disable_statement_logging()
}

/// One connection, to a database that is left as it is. Behind a pooler, use it only inside a transaction.
pub async fn connect_once(options: &PgConnectOptions) -> Result<PgConnection, ConnectError> {
    let options = for_any_database(options.clone()).statement_cache_capacity(0);
    let first = tokio::time::timeout(FIRST_CONNECTION_TIMEOUT, options.connect()).await;
    let mut connection =
        first.map_err(|_| ConnectError::Unreachable("no answer".into()))?.map_err(unreachable)?;
    let encoding = setting(&mut connection, "SHOW server_encoding").await?;
    if encoding == "UTF8" { Ok(connection) } else { Err(ConnectError::Encoding(encoding)) }
}

/// Asks in one exchange, which needs no transaction.
async fn setting(connection: &mut PgConnection, query: &'static str) -> Result<String, ConnectError> {
    connection.fetch_one(query).await.and_then(|row| row.try_get(0)).map_err(unreachable)
}

fn unreachable(error: sqlx::Error) -> ConnectError {
    ConnectError::Unreachable(
        error.as_database_error().map_or(error.to_string(), |cause| cause.message().into()),
    )
}

pub(super) async fn migrate(connection: &mut PgConnection) -> Result<(), ConnectError> {
    let migrated = async {
        let mut transaction = connection.begin_with(BEGIN_MIGRATING).await?;
        MIGRATIONS.run(&mut *transaction).await?;
        Ok(transaction.commit().await?)
    };
    migrated.await.map_err(|error| match error {
        MigrateError::VersionMissing(_) => ConnectError::FromNewerRelease,
        other => ConnectError::Migration(other),
    })
}

pub async fn is_cluster(connection: &mut PgConnection) -> Result<bool, ConnectError> {
    let query = "SELECT EXISTS (SELECT FROM pg_extension WHERE extname = 'citus')::text";
    Ok(setting(connection, query).await? == "true")
}

impl Database {
    pub async fn connect(options: PgConnectOptions) -> Result<Self, ConnectError> {
        let mut connection = connect_once(&options).await?;
        migrate(&mut connection).await?;
        let is_cluster = is_cluster(&mut connection).await?;
        // A session starts with our name only if we opened it. A pooler opens its own, and renames them.
        let first_name = "SELECT reset_val FROM pg_settings WHERE name = 'application_name'";
        let is_behind_pooler = setting(&mut connection, first_name).await? != *SESSION_NAME;
        connection.close().await.map_err(unreachable)?;
        Ok(Self::new(for_any_database(options), is_behind_pooler, is_cluster))
    }

    pub async fn ping(&self) -> Result<()> {
        self.execute(PING).await.map(drop)
    }
}
