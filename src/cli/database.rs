//! Choosing between an outside Postgres and the private one.

use std::fs::File;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use sqlx::postgres::PgConnectOptions;

use super::data_dir;
use crate::store::postgres::PrivatePostgres;

#[derive(clap::Args)]
pub(super) struct DatabaseOptions {
    /// Holds the private Postgres, and scratch files
    #[arg(long, env = "NEWSECHO_DATA_DIR", value_name = "DIR", default_value_os_t = data_dir::default())]
    pub data_dir: PathBuf,

    /// An outside Postgres, in place of the private one
    #[arg(long, env = "DATABASE_URL", value_name = "URL", hide_env_values = true)]
    pub database_url: Option<String>,
}

/// A Postgres that can be connected to until it is closed.
pub(super) struct Database {
    pub options: PgConnectOptions,
    private: Option<(PrivatePostgres, File)>,
}

impl DatabaseOptions {
    pub async fn open(&self) -> Result<Database> {
        data_dir::create(&self.data_dir)?;
        if let Some(url) = self.database_url.as_deref().filter(|url| !url.is_empty()) {
            let options = url.parse().ok().filter(|_| url.starts_with("postgres"));
            let options = options.ok_or_else(|| {
                anyhow!("DATABASE_URL must look like postgres://user:password@host/database")
            })?;
            return Ok(Database { options, private: None });
        }
        let in_use = || {
            format!(
                "another newsecho is using {}: stop it, or choose another --data-dir",
                self.data_dir.display()
            )
        };
        let lock = data_dir::lock(&self.data_dir)?.with_context(in_use)?;
        let postgres = PrivatePostgres::start(&self.data_dir).await?;
        Ok(Database { options: postgres.connect_options(), private: Some((postgres, lock)) })
    }
}

impl Database {
    pub async fn close(self) {
        if let Some((postgres, _lock)) = self.private {
            postgres.stop().await;
        }
    }
}
