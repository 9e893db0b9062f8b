//! One Postgres for all the tests, with a database in it for each.

use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, mpsc};

use newsecho::runtime::database::private::PrivatePostgres;
use sqlx::postgres::PgConnectOptions;
use sqlx::{AssertSqlSafe, ConnectOptions, PgConnection};
use tokio::sync::{Semaphore, SemaphorePermit};

use super::open_folder;

/// Nothing drops a static, so a shell cleans up when its input closes, which it does however the tests end.
const CLEAN_UP: &str =
    r#"read -r _; kill -QUIT "$(head -n 1 "$0/postgres/cluster/postmaster.pid")"; sleep 1; rm -rf "$0""#;

/// The servers of so many tests fit in Postgres's connections.
static TURNS: Semaphore = Semaphore::const_new(4);
static CREATED: AtomicUsize = AtomicUsize::new(0);

static POSTGRES: LazyLock<(PgConnectOptions, Child)> = LazyLock::new(|| {
    let folder = open_folder().keep();
    let cleaner =
        Command::new("sh").args(["-c", CLEAN_UP]).arg(&folder).stdin(Stdio::piped()).spawn().unwrap();
    let (started, options) = mpsc::channel();
    std::thread::spawn(move || {
        tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(async {
            let postgres = PrivatePostgres::start(&folder).await.unwrap();
            started.send(postgres.connect_options()).unwrap();
            std::future::pending::<()>().await;
        });
    });
    (options.recv().expect("Postgres did not start"), cleaner)
});

#[derive(Clone)]
pub struct TestDatabase {
    pub url: String,
    pub name: String,
    _turn: Arc<SemaphorePermit<'static>>,
}

impl TestDatabase {
    pub async fn create() -> Self {
        let turn = TURNS.acquire().await.unwrap();
        let (options, name) = (&POSTGRES.0, format!("test_{}", CREATED.fetch_add(1, Ordering::Relaxed)));
        let mut connection = options.connect().await.unwrap();
        // This Postgres is never killed, so its commits need not wait for the disk.
        for sql in
            [format!("CREATE DATABASE {name}"), format!("ALTER DATABASE {name} SET synchronous_commit = off")]
        {
            sqlx::raw_sql(AssertSqlSafe(sql)).execute(&mut connection).await.unwrap();
        }
        let (socket, user) = (options.get_socket().unwrap().display(), options.get_username());
        Self { url: format!("postgres:///{name}?host={socket}&user={user}"), name, _turn: Arc::new(turn) }
    }

    /// Holds Postgres's socket, and belongs to the user that it runs as.
    pub fn socket_dir(&self) -> &'static Path {
        POSTGRES.0.get_socket().unwrap()
    }

    /// The same database, reached through a port on loopback.
    pub fn behind(&self, port: u16) -> Self {
        Self { url: format!("postgres://newsecho@127.0.0.1:{port}/{}", self.name), ..self.clone() }
    }

    pub async fn connect(&self) -> PgConnection {
        self.url.parse::<PgConnectOptions>().unwrap().connect().await.unwrap()
    }

    /// Cutting it off also ends its sessions.
    pub async fn set_reachable(&self, reachable: bool) {
        let (mut connection, name) = (POSTGRES.0.connect().await.unwrap(), &self.name);
        for sql in [
            format!("ALTER DATABASE {name} ALLOW_CONNECTIONS {reachable}"),
            format!(
                "SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE datname = '{name}' AND NOT {reachable}"
            ),
        ] {
            sqlx::raw_sql(AssertSqlSafe(sql)).execute(&mut connection).await.unwrap();
        }
    }

    pub async fn execute(&self, sql: &str) {
        sqlx::raw_sql(AssertSqlSafe(sql)).execute(&mut self.connect().await).await.unwrap();
    }
}
