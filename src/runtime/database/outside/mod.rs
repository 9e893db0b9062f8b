//! A Postgres that someone else runs, named by a URL.
//!
//! sqlx cannot end a query from outside, and its TLS differs from that of `psql` in what it accepts. So it talks
//! to a relay in this process, which dials the database and can close every connection at once.

mod heartbeat;
mod relay;
mod target;
mod tls;

use anyhow::{Context, Result};
use relay::Relay;
use sqlx::postgres::{PgConnectOptions, PgSslMode};
use target::Target;
use tempfile::TempDir;
use tokio::net::UnixListener;
use tokio::task::JoinSet;

/// It can be connected to until it is dropped.
pub struct OutsidePostgres {
    options: PgConnectOptions,
    _tasks: JoinSet<()>,
    _socket_dir: TempDir,
}

impl OutsidePostgres {
    pub fn open(url: &str) -> Result<Self> {
        let (target, options) = Target::parse(url)?;
        // Only we can enter it. Anyone who could would reach the database with our certificate.
        let private = std::os::unix::fs::PermissionsExt::from_mode(0o700);
        let socket_dir = tempfile::Builder::new().prefix("newsecho-").permissions(private).tempdir();
        let socket_dir =
            socket_dir.context("cannot make a temporary folder: set TMPDIR to a writable one")?;
        let listener = UnixListener::bind(target::socket_in(socket_dir.path(), options.get_port()))
            .context("cannot make a socket in the temporary folder: set TMPDIR to a shorter path")?;
        let options = options.socket(socket_dir.path()).ssl_mode(PgSslMode::Disable);
        let (relay, mut tasks) = (Relay::to(target), JoinSet::new());
        tasks.spawn(relay.clone().run(listener));
        tasks.spawn(heartbeat::watch(options.clone(), relay));
        Ok(Self { options, _tasks: tasks, _socket_dir: socket_dir })
    }

    pub fn connect_options(&self) -> PgConnectOptions {
        self.options.clone()
    }
}
