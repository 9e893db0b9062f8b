//! `newsecho keys`.

use std::io::{Write, stdout};

use anyhow::{Context, Result, ensure};
use chrono::{DateTime, SecondsFormat, Utc};

use super::database::DatabaseOptions;
use crate::keys;
use crate::keys::sql::Scope;
use crate::runtime::Database;
use crate::runtime::changes::notify_servers;

const MAX_NAME_CHARACTERS: usize = 64;

#[derive(clap::Args)]
pub(super) struct Options {
    #[command(subcommand)]
    action: Action,

    #[command(flatten)]
    database: DatabaseOptions,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Make a key and print it. From the first one on, the server asks for a key
    Create {
        /// What the key may do
        #[arg(long, value_enum)]
        scope: Scope,
        /// Who or what uses it
        #[arg(long, value_parser = name)]
        name: Option<String>,
    },
    /// Show the names and scopes of the keys
    List,
    /// Stop a key from working
    Revoke {
        /// Its name, or the key itself
        key: String,
    },
}

fn name(text: &str) -> Result<String> {
    let fits = (1..=MAX_NAME_CHARACTERS).contains(&text.chars().count());
    ensure!(fits && !text.contains(char::is_control), "give 1 to {MAX_NAME_CHARACTERS} printable characters");
    Ok(text.into())
}

pub(super) async fn run(Options { action, database }: Options) -> Result<()> {
    if !matches!(action, Action::Create { .. }) {
        database.must_exist()?;
    }
    let database = database.visit().await?;
    let outcome = async {
        let db = Database::connect(database.options.clone()).await?;
        match action {
            Action::Create { scope, name } => create(&db, scope, name).await,
            Action::List => list(&db).await,
            Action::Revoke { key } => revoke(&db, &key).await,
        }
    };
    let outcome = outcome.await;
    database.close().await;
    outcome
}

async fn create(db: &Database, scope: Scope, name: Option<String>) -> Result<()> {
    let key = keys::generate(scope);
    let hash = keys::hash(&key);
    let name = name.unwrap_or_else(|| format!("{scope}-{:02x}{:02x}{:02x}", hash[0], hash[1], hash[2]));
    ensure!(
        keys::sql::add_key(db, hash, &name, scope).await?,
        "there is a key named `{name}`: revoke it, or choose another --name"
    );
    // A script may use the key in its next line.
    spread(db).await?;
    eprintln!("Made the key `{name}`. It is shown only now; send it as `Authorization: Bearer KEY`.");
    Ok(writeln!(stdout(), "{key}")?)
}

async fn list(db: &Database) -> Result<()> {
    let time = |time: DateTime<Utc>| time.to_rfc3339_opts(SecondsFormat::Secs, true);
    let row = |scope: &str, created: &str, revoked: &str, name: &str| {
        writeln!(stdout(), "{scope:7} {created:21} {revoked:21} {name}")
    };
    row("SCOPE", "CREATED", "REVOKED", "NAME")?;
    for key in keys::sql::keys(db).await? {
        row(
            &key.scope.to_string(),
            &time(key.created_at),
            &key.revoked_at.map_or("-".into(), time),
            &key.name,
        )?;
    }
    Ok(())
}

async fn revoke(db: &Database, key: &str) -> Result<()> {
    let name = keys::sql::revoke_key(db, keys::hash(key), key).await?;
    let name = name.context("no such key is in use: `newsecho keys list` shows their names")?;
    spread(db).await?;
    eprintln!("Revoked the key `{name}`.");
    Ok(())
}

/// Returns once every server knows the change.
async fn spread(db: &Database) -> Result<()> {
    notify_servers(db).await?;
    tokio::time::sleep(keys::SPREAD).await;
    Ok(())
}
