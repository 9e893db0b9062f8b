//! Loading a backup.

use std::io::{self, BufRead, ErrorKind, Read};

use sqlx::postgres::PgConnectOptions;
use sqlx::{AssertSqlSafe, Connection, Executor, PgConnection, Result};

use super::{END_OF_TABLE, Error, FORMAT, Manifest, SETTINGS, Table, is_set_up, open, tables};
use crate::runtime::database::connect::{BEGIN_MIGRATING, ConnectError, MIGRATIONS, connect_once};

const MESSAGE_BYTES: usize = 1 << 17;

/// Loads all or nothing, into a database without newsecho's tables. Reading `file` may block.
///
/// Returns the tables that it left out, which another program had put beside newsecho's.
pub async fn restore(database: &PgConnectOptions, file: impl Read) -> Result<Vec<String>, Error> {
    let mut text = open(file)?;
    let manifest = read_manifest(&mut text)?;
    let mut connection = connect_once(database).await?;
    let mut transaction = connection.begin_with(BEGIN_MIGRATING).await?;
    transaction.execute(SETTINGS).await?;
    if is_set_up(&mut transaction).await? {
        return Err(Error::NotEmpty);
    }
    let foreign = tables(&mut transaction).await?;
    // The tables as they were then. The later migrations run when a server starts.
    MIGRATIONS.run_to(manifest.migration, &mut *transaction).await.map_err(ConnectError::Migration)?;
    let mut ours = tables(&mut transaction).await?;
    ours.retain(|table| !foreign.contains(table));
    let names = Vec::from_iter(ours.iter().map(|table| table.name.as_str()));
    let references = drop_references(&mut transaction, &names).await?;
    // Some migrations add rows.
    transaction.execute(AssertSqlSafe(format!("TRUNCATE {}", names.join(", ")))).await?;
    let mut left_out = Vec::new();
    for table in manifest.tables {
        if !names.contains(&table.name.as_str()) {
            while !read_rows(&mut text, &mut Vec::new())? {}
            left_out.push(table.name);
        } else if ours.contains(&table) {
            load(&mut transaction, &table, &mut text).await?;
        } else {
            return Err(Error::Damaged(io::Error::other(format!("{} has other columns", table.name))));
        }
    }
    // The checksum is at the end.
    io::copy(&mut text, &mut io::sink()).map_err(Error::Damaged)?;
    for (name, value) in manifest.sequences {
        // Only one that this transaction made, as any other is another program's.
        let query = "SELECT setval(oid, $2) FROM pg_class WHERE oid = to_regclass($1) AND age(xmin) <= 0";
        sqlx::query(query).bind(name).bind(value).execute(&mut *transaction).await?;
    }
    transaction.execute(AssertSqlSafe(format!("{references}; ANALYZE {}", names.join(", ")))).await?;
    transaction.commit().await?;
    Ok(left_out)
}

fn read_manifest(text: &mut impl BufRead) -> Result<Manifest, Error> {
    let mut line = || {
        let mut line = Vec::new();
        text.read_until(b'\n', &mut line).map(|_| line).map_err(Error::Damaged)
    };
    if line()? != FORMAT {
        return Err(Error::FromNewerRelease);
    }
    let manifest: Manifest =
        serde_json::from_slice(&line()?).map_err(|error| Error::Damaged(error.into()))?;
    if MIGRATIONS.version_exists(manifest.migration) { Ok(manifest) } else { Err(Error::FromNewerRelease) }
}

/// So that tables can be loaded in any order. Returns the SQL that adds the foreign keys again.
async fn drop_references(connection: &mut PgConnection, tables: &[&str]) -> sqlx::Result<String> {
    let query = "SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname),
             format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid))
         FROM pg_constraint WHERE contype = 'f' AND conrelid = ANY($1::text[]::regclass[])";
    let both: Vec<(String, String)> = sqlx::query_as(query).bind(tables).fetch_all(&mut *connection).await?;
    let (drops, adds): (Vec<_>, Vec<_>) = both.into_iter().unzip();
    connection.execute(AssertSqlSafe(drops.join("; "))).await?;
    Ok(adds.join("; "))
}

async fn load(connection: &mut PgConnection, table: &Table, text: &mut impl BufRead) -> Result<(), Error> {
    let statement = format!("COPY {} ({}) FROM STDIN", table.name, table.columns.join(", "));
    let (mut sink, mut rows) = (connection.copy_in_raw(&statement).await?, Vec::new());
    loop {
        let is_last = read_rows(text, &mut rows)?;
        sink.send(rows.as_slice()).await?;
        if is_last {
            return Ok(sink.finish().await.map(drop)?);
        }
    }
}

/// Replaces `rows` with the next few. True if they are the last of their table.
fn read_rows(text: &mut impl BufRead, rows: &mut Vec<u8>) -> Result<bool, Error> {
    rows.clear();
    while rows.len() < MESSAGE_BYTES {
        let start = rows.len();
        if text.read_until(b'\n', rows).map_err(Error::Damaged)? == 0 {
            return Err(Error::Damaged(ErrorKind::UnexpectedEof.into()));
        }
        if rows[start..] == *END_OF_TABLE {
            rows.truncate(start);
            return Ok(true);
        }
    }
    Ok(false)
}
