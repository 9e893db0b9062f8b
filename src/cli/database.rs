//! Choosing between an outside Postgres and the private one.

use std::fs::File;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use sqlx::postgres::PgConnectOptions;

use super::data_dir;
use crate::runtime::database::outside::OutsidePostgres;
use crate::runtime::database::private::{Cluster, PrivatePostgres};

#[derive(clap::Args)]
pub(super) struct DatabaseOptions {
    /// Holds the private Postgres, and the index
    #[arg(long, global = true, env = "NEWSECHO_DATA_DIR", value_name = "DIR", default_value_os_t = data_dir::default())]
    pub data_dir: PathBuf,

    /// An outside Postgres, in place of the private one
    #[arg(long, global = true, env = "DATABASE_URL", value_name = "URL", hide_env_values = true)]
    pub database_url: Option<String>,
}

/// A Postgres that can be connected to until it is closed.
pub(super) struct OpenPostgres {
    pub options: PgConnectOptions,
    private: Option<(PrivatePostgres, File)>,
    _outside: Option<OutsidePostgres>,
}

impl DatabaseOptions {
    /// For a server, which has the private Postgres to itself.
    pub async fn open(&self) -> Result<OpenPostgres> {
        data_dir::create(&self.data_dir)?;
        self.open_if_free().await?.with_context(|| {
            format!(
                "another newsecho is using {}: stop it, or choose another --data-dir",
                self.data_dir.display()
            )
        })
    }

    /// For a command, which uses the Postgres of a running server, or else starts it for the moment.
    pub async fn visit(&self) -> Result<OpenPostgres> {
        if let Some(database) = self.open_if_free().await? {
            return Ok(database);
        }
        let options = Cluster::locate(&self.data_dir).await?.connect_options();
        let options = options.context("the server's Postgres is starting or stopping: try again shortly")?;
        Ok(OpenPostgres { options, private: None, _outside: None })
    }

    /// Keeps a misspelt folder from passing for an empty database.
    pub fn must_exist(&self) -> Result<()> {
        ensure!(
            self.url().is_some() || Cluster::exists_in(&self.data_dir),
            "there is no database in {}: give the server's --data-dir or DATABASE_URL",
            self.data_dir.display()
        );
        Ok(())
    }

    /// What to add to a command so that it uses this database. A URL may hold a password, so it is not shown.
    pub fn as_arguments(&self) -> String {
        match self.url() {
            Some(_) => " --database-url \"$DATABASE_URL\"".into(),
            None if self.data_dir == data_dir::default() => String::new(),
            None => format!(" --data-dir '{}'", self.data_dir.to_string_lossy().replace('\'', r"'\''")),
        }
    }

    fn url(&self) -> Option<&str> {
        self.database_url.as_deref().filter(|url| !url.is_empty())
    }

    async fn open_if_free(&self) -> Result<Option<OpenPostgres>> {
        if let Some(url) = self.url() {
            let outside = OutsidePostgres::open(url)?;
            return Ok(Some(OpenPostgres {
                options: outside.connect_options(),
                private: None,
                _outside: Some(outside),
            }));
        }
        data_dir::create(&self.data_dir)?;
        let Some(lock) = data_dir::lock(&self.data_dir)? else { return Ok(None) };
        let postgres = PrivatePostgres::start(&self.data_dir).await?;
        Ok(Some(OpenPostgres {
            options: postgres.connect_options(),
            private: Some((postgres, lock)),
            _outside: None,
        }))
    }
}

impl OpenPostgres {
    pub fn is_private(&self) -> bool {
        self.private.is_some()
    }

    pub async fn close(self) {
        if let Some((postgres, _lock)) = self.private {
            postgres.stop().await;
        }
    }
}
