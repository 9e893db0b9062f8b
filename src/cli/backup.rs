//! `newsecho backup` and `newsecho restore`.

use std::fs::File;
use std::io::{IsTerminal, Read, stdin, stdout};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use sqlx::postgres::PgConnectOptions;

use super::database::DatabaseOptions;
use crate::runtime::database::backup;

#[derive(clap::Args)]
pub(super) struct Options {
    /// The backup, such as newsecho.backup.gz, or - for a pipe
    file: PathBuf,

    #[command(flatten)]
    database: DatabaseOptions,
}

pub(super) async fn dump(Options { file, database }: Options) -> Result<()> {
    database.must_exist()?;
    let database = database.visit().await?;
    let outcome = write(&database.options, &file).await;
    database.close().await;
    outcome
}

async fn write(database: &PgConnectOptions, path: &Path) -> Result<()> {
    if path == "-" {
        ensure!(!stdout().is_terminal(), "a backup is not text: redirect it, or name a file");
        return Ok(backup::dump(database, stdout()).await?);
    }
    let may_replace = |old: std::fs::Metadata| {
        old.is_file() && (old.len() == 0 || File::open(path).is_ok_and(backup::is_backup))
    };
    ensure!(
        path.metadata().map_or(true, may_replace),
        "{} exists and is not a backup: choose another name",
        path.display()
    );
    // It is its owner's alone, and takes the place of an older backup only once it is whole.
    let folder = std::path::absolute(path)?.parent().context("name a file")?.to_owned();
    let unwritable = || format!("cannot write in {}", folder.display());
    let draft =
        tempfile::Builder::new().prefix(".newsecho-").tempfile_in(&folder).with_context(unwritable)?;
    backup::dump(database, draft.as_file()).await?;
    draft.as_file().sync_all().with_context(unwritable)?;
    draft.persist(path).with_context(unwritable)?;
    File::open(&folder)?.sync_all()?;
    eprintln!("Wrote {}.", path.display());
    Ok(())
}

pub(super) async fn restore(Options { file, database }: Options) -> Result<()> {
    let input: Box<dyn Read> = if file == Path::new("-") {
        Box::new(stdin())
    } else {
        Box::new(File::open(&file).with_context(|| format!("cannot read {}", file.display()))?)
    };
    let database = database.visit().await?;
    let outcome = backup::restore(&database.options, input).await;
    database.close().await;
    for table in outcome? {
        eprintln!("Left out the table {}, which is not newsecho's.", table.escape_debug());
    }
    eprintln!("Restored.");
    Ok(())
}
