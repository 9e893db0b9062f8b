//! Running the cluster: starting it, starting it again when it dies, and stopping it.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use sqlx::postgres::PgConnectOptions;
use sqlx::{ConnectOptions, Connection};
use tempfile::TempDir;
use tokio::process::Child;
use tokio::task::JoinHandle;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use super::cluster::{self, Cluster, PORT, Postmaster};
use super::kept;

const SETTINGS: [&str; 12] = [
    "listen_addresses=",
    "unix_socket_permissions=0700",
    "fsync=on",
    "synchronous_commit=on",
    "shared_buffers=256MB",
    "work_mem=32MB",
    "random_page_cost=1.1",
    "max_parallel_workers_per_gather=0",
    // Nothing replicates from it.
    "wal_level=minimal",
    "max_wal_senders=0",
    // Its log must not hold the texts of tweets that may be deleted.
    "log_error_verbosity=terse",
    "log_min_error_statement=panic",
];

/// A socket's path has 103 bytes on macOS, and the file's own name takes 14.
const MAX_SOCKET_DIR_BYTES: usize = 88;

/// How long a Postgres that exits at once is tried again, as the last one's processes may still be leaving.
const START_TIMEOUT: Duration = Duration::from_secs(20);
const POLL: Duration = Duration::from_millis(15);
const FIRST_RETRY: Duration = Duration::from_millis(100);
const SLOWEST_RETRY: Duration = Duration::from_secs(2);

/// The caller makes sure that no other server uses the data directory.
pub struct PrivatePostgres {
    options: PgConnectOptions,
    stop: CancellationToken,
    supervisor: JoinHandle<()>,
}

impl PrivatePostgres {
    pub async fn start(data_dir: &Path) -> Result<Self> {
        let cluster = Cluster::locate(data_dir).await?;
        cluster.create_if_missing().await?;
        let launcher = Launcher::new(cluster)?;
        let child = launcher.launch().await?;
        let (options, stop) = (cluster::connect_options(&launcher.socket_dir), CancellationToken::new());
        if let Err(error) = kept::refresh(&launcher.cluster, &options).await {
            tracing::warn!(
                "no copy of Postgres's programs is kept, so back up before removing them: {error:#}"
            );
        }
        Ok(Self { options, supervisor: tokio::spawn(launcher.supervise(child, stop.clone())), stop })
    }

    pub fn connect_options(&self) -> PgConnectOptions {
        self.options.clone()
    }

    pub async fn stop(self) {
        self.stop.cancel();
        let _ = self.supervisor.await;
    }
}

struct Launcher {
    cluster: Cluster,
    socket_dir: PathBuf,
    _elsewhere: Option<TempDir>,
}

impl Launcher {
    fn new(cluster: Cluster) -> Result<Self> {
        let home = cluster.home.to_string_lossy();
        // Postgres reads the setting as a list, in which commas and quotes have a meaning.
        if home.len() <= MAX_SOCKET_DIR_BYTES && !home.contains([',', '"', '\n']) {
            return Ok(Self { socket_dir: cluster.home.clone(), cluster, _elsewhere: None });
        }
        let elsewhere = tempfile::Builder::new().prefix("newsecho-").tempdir_in("/tmp")?;
        cluster.account.take(elsewhere.path())?;
        Ok(Self { cluster, socket_dir: elsewhere.path().into(), _elsewhere: Some(elsewhere) })
    }

    fn log(&self) -> PathBuf {
        self.cluster.home.with_file_name("postgres.log")
    }

    /// Returns once Postgres accepts connections, however long its recovery takes.
    async fn launch(&self) -> Result<Child> {
        let (mut deadline, mut pause) = (Instant::now() + START_TIMEOUT, FIRST_RETRY);
        loop {
            if self.stop_orphan().await {
                deadline = Instant::now() + START_TIMEOUT;
            }
            let mut child = self.spawn()?;
            while child.try_wait()?.is_none() {
                let is_ours =
                    self.cluster.postmaster().is_some_and(|running| Some(running.pid) == pid_of(&child));
                if is_ours && answers(&self.socket_dir).await {
                    return Ok(child);
                }
                sleep(POLL).await;
            }
            if Instant::now() > deadline {
                let log = fs::read_to_string(self.log()).unwrap_or_default();
                let cause = log
                    .lines()
                    // That only answers our own attempts to connect.
                    .filter(|line| !line.contains("the database system is"))
                    .rfind(|line| line.contains("FATAL") || line.contains("PANIC"))
                    .unwrap_or_default();
                bail!("the private Postgres does not start ({cause}): see {}", self.log().display());
            }
            sleep(pause).await;
            pause = SLOWEST_RETRY.min(2 * pause);
        }
    }

    /// A server that was killed leaves its Postgres running. Only one that answers proves its pid to be current.
    async fn stop_orphan(&self) -> bool {
        let Some(Postmaster { pid, socket_dir: Some(socket_dir) }) = self.cluster.postmaster() else {
            return false;
        };
        let stopping = answers(&socket_dir).await && kill(pid, Signal::SIGINT).is_ok();
        let deadline = Instant::now() + START_TIMEOUT;
        while stopping && self.cluster.postmaster().is_some() && Instant::now() < deadline {
            sleep(POLL).await;
        }
        stopping
    }

    fn spawn(&self) -> Result<Child> {
        let log = std::os::unix::fs::OpenOptionsExt::mode(File::options().create(true).append(true), 0o600)
            .open(self.log())?;
        let mut command = self.cluster.command("postgres");
        command
            .arg("-D")
            .arg(self.cluster.files())
            .arg("-k")
            .arg(&self.socket_dir)
            .args(["-p", &PORT.to_string()]);
        command
            .args(SETTINGS.iter().flat_map(|setting| ["-c", setting]))
            .stdout(log.try_clone()?)
            .stderr(log);
        // The number in a leftover lock file may be another process's by now. This is how `pg_ctl` tells Postgres
        // to disregard one. Postgres still refuses to start while any process has the cluster's shared memory.
        if let Some(last) = self.cluster.postmaster() {
            command.env("PG_GRANDPARENT_PID", last.pid.to_string());
        }
        // In a group of its own, Ctrl-C does not stop it before the requests in flight have finished.
        command.process_group(0).spawn().context("cannot run postgres")
    }

    async fn supervise(self, mut child: Child, stop: CancellationToken) {
        while let Some(status) = stop.run_until_cancelled(child.wait()).await {
            tracing::error!(?status, "the private Postgres stopped; starting it again");
            match self.launch().await {
                Ok(restarted) => child = restarted,
                Err(error) => {
                    tracing::error!("{error:#}");
                    sleep(SLOWEST_RETRY).await;
                }
            }
        }
        // SIGINT is Postgres's fast shutdown: it ends the sessions and writes a checkpoint.
        if pid_of(&child).is_some_and(|pid| kill(pid, Signal::SIGINT).is_ok()) {
            let _ = child.wait().await;
        }
    }
}

fn pid_of(child: &Child) -> Option<Pid> {
    child.id().map(|pid| Pid::from_raw(pid as i32))
}

async fn answers(socket_dir: &Path) -> bool {
    match cluster::connect_options(socket_dir).connect().await {
        Ok(connection) => connection.close().await.is_ok(),
        Err(_) => false,
    }
}
