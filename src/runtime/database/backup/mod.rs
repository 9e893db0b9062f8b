//! Backups, which any major version of Postgres and any later release can load.
//!
//! A backup is gzipped text: a line that names the format, a line of JSON that lists the tables, and then each
//! table's rows in the text format of COPY, ended by `\.`. It holds no SQL, as the migrations make the tables.

mod dump;
mod restore;

pub use dump::dump;
pub use restore::restore;

use std::io::{self, BufRead, BufReader, Read};

use flate2::read::MultiGzDecoder;
use serde::{Deserialize, Serialize};
use sqlx::{PgConnection, Result};

use super::connect::ConnectError;
use super::mapping::from_row;

const SIGNATURE: &[u8] = b"newsecho backup ";
const FORMAT: &[u8] = b"1\n";
const END_OF_TABLE: &[u8] = b"\\.\n";

/// So that values are written alike whatever the server's settings, and a large table is not cut short.
const SETTINGS: &str =
    "SET LOCAL DateStyle = ISO; SET LOCAL IntervalStyle = postgres; SET LOCAL extra_float_digits = 3;
    SET LOCAL statement_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = 0";

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the database holds nothing of newsecho's: check --data-dir or DATABASE_URL")]
    NothingToDump,
    #[error(
        "the database has newsecho's tables already, and is untouched: restore into a new --data-dir, or an empty database"
    )]
    NotEmpty,
    #[error("the file was not written by `newsecho backup`")]
    NotABackup,
    #[error("the backup was written by a newer newsecho: restore it with that release")]
    FromNewerRelease,
    #[error("the backup is damaged or cut short ({0}); nothing was restored")]
    Damaged(io::Error),
    #[error("cannot write the backup: {0}")]
    Unwritable(io::Error),
    #[error(transparent)]
    Connect(#[from] ConnectError),
    #[error(transparent)]
    Database(#[from] sqlx::Error),
}

#[derive(Serialize, Deserialize)]
struct Manifest {
    release: String,
    /// The last one that the database had.
    migration: i64,
    tables: Vec<Table>,
    sequences: Vec<(String, i64)>,
}

/// The names are quoted for SQL, where they need it.
#[derive(PartialEq, Serialize, Deserialize)]
struct Table {
    name: String,
    columns: Vec<String>,
}

from_row!(Table { name, columns });

/// Read from the catalog, so that a new table is in the backup without a line here.
async fn tables(connection: &mut PgConnection) -> sqlx::Result<Vec<Table>> {
    let query = "SELECT quote_ident(relname) AS name, array_agg(quote_ident(attname) ORDER BY attnum) AS columns
         FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid JOIN pg_namespace ON pg_namespace.oid = relnamespace
         WHERE nspname = current_schema() AND relkind IN ('r', 'p') AND NOT relispartition
             AND relname <> '_sqlx_migrations' AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
         GROUP BY relname ORDER BY relname";
    sqlx::query_as(query).fetch_all(connection).await
}

async fn is_set_up(connection: &mut PgConnection) -> sqlx::Result<bool> {
    sqlx::query_scalar("SELECT to_regclass('_sqlx_migrations') IS NOT NULL").fetch_one(connection).await
}

/// The text of a backup, from just after its signature.
fn open(file: impl Read) -> Result<impl BufRead, Error> {
    let (mut text, mut start) = (BufReader::new(MultiGzDecoder::new(file)), [0; SIGNATURE.len()]);
    if text.read_exact(&mut start).is_ok() && start == SIGNATURE { Ok(text) } else { Err(Error::NotABackup) }
}

pub fn is_backup(file: impl Read) -> bool {
    open(file).is_ok()
}
