//! One Postgres for all the tests, with a database in it for each.

use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Mutex, mpsc};

use newsecho::runtime::database::private::PrivatePostgres;
use sqlx::postgres::PgConnectOptions;
use sqlx::{AssertSqlSafe, ConnectOptions, PgConnection};
use tokio::sync::{Semaphore, SemaphorePermit};

use super::cluster::CLUSTER;
use super::open_folder;

/// Nothing drops a static, so a shell cleans up when its input closes, which it does however the tests end.
const CLEAN_UP: &str =
    r#"read -r _; kill -QUIT "$(head -n 1 "$0/postgres/cluster/postmaster.pid")"; sleep 1; rm -rf "$0""#;

/// The servers of so many tests fit in Postgres's connections.
static TURNS: Semaphore = Semaphore::const_new(4);
static FREE_TURNS: LazyLock<Mutex<Vec<usize>>> = LazyLock::new(|| Mutex::new(Vec::from_iter(0..4)));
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
    server: PgConnectOptions,
    _turn: Arc<Turn>,
}

struct Turn {
    number: usize,
    _permit: SemaphorePermit<'static>,
}

impl Turn {
    async fn take() -> Self {
        let _permit = TURNS.acquire().await.unwrap();
        Self { number: FREE_TURNS.lock().unwrap().pop().unwrap(), _permit }
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        FREE_TURNS.lock().unwrap().push(self.number);
    }
}

impl TestDatabase {
    /// On the cluster, if one is named.
    pub async fn create() -> Self {
        let Some(cluster) = &*CLUSTER else { return Self::on_one_postgres().await };
        let turn = Turn::take().await;
        // The next test with this turn drops the database.
        let name = format!("newsecho_test_{}", turn.number);
        Self { url: cluster.create(&name).await, name, server: cluster.coordinator(), _turn: Arc::new(turn) }
    }

    /// For a test that reaches into Postgres itself, by its socket or with a trigger.
    pub async fn on_one_postgres() -> Self {
        let turn = Turn::take().await;
        let (options, name) = (&POSTGRES.0, format!("test_{}", CREATED.fetch_add(1, Ordering::Relaxed)));
        let mut connection = options.connect().await.unwrap();
        // This Postgres is never killed, so its commits need not wait for the disk.
        for sql in
            [format!("CREATE DATABASE {name}"), format!("ALTER DATABASE {name} SET synchronous_commit = off")]
        {
            sqlx::raw_sql(AssertSqlSafe(sql)).execute(&mut connection).await.unwrap();
        }
        let (socket, user) = (options.get_socket().unwrap().display(), options.get_username());
        Self {
            url: format!("postgres:///{name}?host={socket}&user={user}"),
            name,
            server: options.clone(),
            _turn: Arc::new(turn),
        }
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
        let (mut connection, name) = (self.server.connect().await.unwrap(), &self.name);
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
