//! The cluster's files, and the programs that suit them.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use nix::unistd::Pid;
use sqlx::postgres::{PgConnectOptions, PgSslMode};
use tokio::process::Command;

use super::account::Account;
use super::programs::{self, Programs};

const USER: &str = "newsecho";
const DATABASE: &str = "postgres";

/// It only names the socket.
pub(super) const PORT: u16 = 5432;

#[derive(Clone)]
pub struct Cluster {
    /// Holds the cluster, its socket and its log.
    pub(super) home: PathBuf,
    pub(super) account: Account,
    pub(super) programs: Programs,
}

/// What a running Postgres says of itself in `postmaster.pid`.
pub(super) struct Postmaster {
    pub pid: Pid,
    /// `None` until it listens.
    pub socket_dir: Option<PathBuf>,
}

impl Cluster {
    /// Finds the programs for the cluster in `data_dir`, which need not exist yet.
    pub async fn locate(data_dir: &Path) -> Result<Self> {
        let data_dir = data_dir.canonicalize()?;
        let home = data_dir.join("postgres");
        let account = Account::for_folder(&home)?;
        account.make_home(&data_dir, &home)?;
        let made_by = fs::read_to_string(home.join("cluster/PG_VERSION"))
            .ok()
            .and_then(|major| major.trim().parse().ok());
        let kept = programs::kept_copy(&home, &account).await;
        let programs = programs::locate(&data_dir.join("programs"), made_by, kept).await?;
        Ok(Self { home, account, programs })
    }

    pub fn exists_in(data_dir: &Path) -> bool {
        // A folder that we may not enter is there too.
        data_dir.join("postgres/cluster").try_exists().unwrap_or(true)
    }

    pub(super) fn files(&self) -> PathBuf {
        self.home.join("cluster")
    }

    /// One of Postgres's programs, run as the cluster's owner.
    pub fn command(&self, program: &str) -> Command {
        let mut command = self.programs.command(program);
        self.account.run_as(command.current_dir(&self.home));
        command
    }

    /// The cluster appears whole or not at all.
    pub(super) async fn create_if_missing(&self) -> Result<()> {
        if self.files().exists() {
            return Ok(());
        }
        let draft = tempfile::Builder::new().prefix("new-").tempdir_in(&self.home)?;
        self.account.take(draft.path())?;
        let mut initdb = self.command("initdb");
        initdb.arg("-D").arg(draft.path()).args(["-U", USER, "-E", "UTF8", "--locale=C"]);
        let output = initdb.args(["--auth-local=trust", "--auth-host=reject"]).output().await;
        let output =
            output.with_context(|| format!("cannot run initdb from {}", self.programs.folder.display()))?;
        let complaint = String::from_utf8_lossy(&output.stderr).replace('\n', " ");
        ensure!(output.status.success(), "cannot create the private database: {complaint}");
        Ok(fs::rename(draft.keep(), self.files())?)
    }

    /// The file may be left over from a Postgres that was killed.
    pub(super) fn postmaster(&self) -> Option<Postmaster> {
        let file = fs::read_to_string(self.files().join("postmaster.pid")).ok()?;
        let lines: Vec<_> = file.lines().collect();
        let pid = lines.first()?.parse().ok().filter(|&pid| pid > 1)?;
        Some(Postmaster {
            pid: Pid::from_raw(pid),
            socket_dir: lines.get(4).filter(|line| !line.is_empty()).map(PathBuf::from),
        })
    }

    /// How to reach the cluster while some process runs it.
    pub fn connect_options(&self) -> Option<PgConnectOptions> {
        self.postmaster()?.socket_dir.as_deref().map(connect_options)
    }
}

pub(super) fn connect_options(socket_dir: &Path) -> PgConnectOptions {
    let options = PgConnectOptions::new_without_pgpass().socket(socket_dir).port(PORT);
    options.username(USER).database(DATABASE).ssl_mode(PgSslMode::Disable)
}
