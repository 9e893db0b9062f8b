//! Writing a backup.

use std::env;
use std::io::{BufWriter, Write};

use flate2::Compression;
use flate2::write::GzEncoder;
use futures_util::TryStreamExt;
use sqlx::postgres::PgConnectOptions;
use sqlx::{Connection, Executor, PgConnection, PgTransaction, Result};

use super::{END_OF_TABLE, Error, FORMAT, Manifest, SETTINGS, SIGNATURE, is_set_up, tables};
use crate::runtime::database::citus::FINISH_COMMITS;
use crate::runtime::database::connect::{connect_once, is_cluster};

/// Higher levels take much longer for little.
const COMPRESSION: Compression = Compression::new(3);

/// Writes everything as of one moment, holding up writes only on a cluster. Writing to `file` may block.
pub async fn dump(database: &PgConnectOptions, file: impl Write) -> Result<(), Error> {
    let mut connection = connect_once(database).await?;
    let mut guard = None;
    let pause = if is_cluster(&mut connection).await? {
        pause_cluster(guard.insert(connect_once(database).await?)).await?
    } else {
        None
    };
    if pause.is_some() {
        for statement in FINISH_COMMITS {
            connection.execute(statement).await?;
        }
    }
    let mut snapshot = connection.begin_with("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY").await?;
    snapshot.execute(SETTINGS).await?;
    if !is_set_up(&mut snapshot).await? {
        return Err(Error::NothingToDump);
    }
    let migration = sqlx::query_scalar("SELECT max(version) FROM _sqlx_migrations");
    // Sequences ignore the snapshot. Read after its start, they are at least as far as its rows.
    let sequences = sqlx::query_as(
        "SELECT quote_ident(sequencename), last_value FROM pg_sequences
         WHERE schemaname = current_schema() AND last_value IS NOT NULL ORDER BY 1",
    );
    let manifest = Manifest {
        release: env!("CARGO_PKG_VERSION").into(),
        migration: migration.fetch_one(&mut *snapshot).await?,
        tables: tables(&mut snapshot).await?,
        sequences: sequences.fetch_all(&mut *snapshot).await?,
    };
    let mut text = BufWriter::new(GzEncoder::new(file, COMPRESSION));
    let mut write = |bytes: &[u8]| text.write_all(bytes).map_err(Error::Unwritable);
    let json = serde_json::to_vec(&manifest).map_err(|error| Error::Unwritable(error.into()))?;
    write(&[SIGNATURE, FORMAT, &json, b"\n"].concat())?;
    for table in &manifest.tables {
        let statement = format!("COPY (SELECT {} FROM {}) TO STDOUT", table.columns.join(", "), table.name);
        let mut rows = snapshot.copy_out_raw(&statement).await?;
        while let Some(row) = rows.try_next().await? {
            write(&row)?;
        }
        write(END_OF_TABLE)?;
    }
    // This fails if the pause has ended early, and the tables are then of different moments.
    if let Some(pause) = pause {
        pause.commit().await?;
    }
    let finished = text.into_inner().map_err(Into::into).and_then(GzEncoder::finish);
    finished.and_then(|mut file| file.flush()).map_err(Error::Unwritable)
}

/// The nodes of a cluster share no snapshot, so whatever writes to the distributed tables has to wait. The order is the writers' own.
async fn pause_cluster(connection: &mut PgConnection) -> Result<Option<PgTransaction<'_>>, Error> {
    if !is_set_up(connection).await? {
        return Ok(None);
    }
    let mut pause = connection.begin().await?;
    pause.execute(SETTINGS).await?;
    // The shards come first, so that uploads go on while a long pass ends. The check lets go if the backup is killed as it waits.
    let locks = "SET LOCAL client_connection_check_interval = '1s'; SELECT FROM shards ORDER BY shard FOR UPDATE;
        SELECT FROM story_head FOR UPDATE; SELECT FROM catalog_head FOR UPDATE; SELECT pg_advisory_xact_lock('tweets'::regclass::bigint)";
    pause.execute(locks).await?;
    Ok(Some(pause))
}
