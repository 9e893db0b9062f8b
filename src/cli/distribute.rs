//! `newsecho distribute`.

use anyhow::{Context, Result};

use crate::runtime::database::citus::{self, Placement};
use crate::runtime::database::outside::OutsidePostgres;

#[derive(clap::Args)]
pub(super) struct Options {
    /// The cluster's coordinator
    #[arg(long, env = "DATABASE_URL", value_name = "URL", hide_env_values = true)]
    database_url: String,

    /// Into how many parts each large table is cut. No more workers than that can share it
    #[arg(long, default_value_t = 16, value_parser = clap::value_parser!(u32).range(1..=4096))]
    shards: u32,
}

pub(super) async fn run(Options { database_url, shards }: Options) -> Result<()> {
    let (database, mut is_changed) = (OutsidePostgres::open(&database_url)?, false);
    let report = |table: &str, placement| {
        is_changed = true;
        match placement {
            Placement::Everywhere => eprintln!("Copied {table} to every node."),
            Placement::By { column, .. } => eprintln!("Spread {table} by {column}."),
        }
    };
    let workers =
        citus::distribute(&database.connect_options(), shards, report).await.context("cannot distribute")?;
    if !is_changed {
        eprintln!("All tables were distributed already, and keep their number of shards.");
    }
    for (address, shards, bytes) in workers {
        eprintln!("{address} holds {shards} shards, of {} MB in all.", bytes / 1_000_000);
    }
    Ok(())
}
