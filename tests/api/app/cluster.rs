//! Databases on a Citus cluster, for when `NEWSECHO_TEST_CITUS` has the address of its coordinator.

use std::sync::LazyLock;

use sqlx::postgres::PgConnectOptions;
use sqlx::{AssertSqlSafe, ConnectOptions};
use tokio::sync::OnceCell;
use url::Url;

use super::{newsecho, printed};

const TEMPLATE: &str = "newsecho_test_template";

pub static CLUSTER: LazyLock<Option<Cluster>> = LazyLock::new(|| {
    let coordinator = std::env::var("NEWSECHO_TEST_CITUS").ok()?.parse().unwrap();
    Some(Cluster { coordinator, nodes: OnceCell::new(), template: OnceCell::new() })
});

pub struct Cluster {
    coordinator: Url,
    /// The coordinator first.
    nodes: OnceCell<Vec<(String, i32)>>,
    template: OnceCell<()>,
}

impl Cluster {
    /// Distributed already. Returns its address.
    pub async fn create(&self, name: &str) -> String {
        let make_template = || async {
            printed(newsecho().args([
                "distribute",
                "--shards=4",
                "--database-url",
                &self.create_empty(TEMPLATE).await,
            ]));
            self.on_all(&format!("ALTER DATABASE {TEMPLATE} ALLOW_CONNECTIONS false")).await;
            self.on_all(&format!(
                "SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE datname = '{TEMPLATE}'"
            ))
            .await;
        };
        self.template.get_or_init(make_template).await;
        self.remove(name).await;
        self.on_all(&format!("CREATE DATABASE {name} TEMPLATE {TEMPLATE}")).await;
        self.url(name)
    }

    /// With Citus and its nodes, and no tables.
    pub async fn create_empty(&self, name: &str) -> String {
        self.remove(name).await;
        self.on_all(&format!("CREATE DATABASE {name}")).await;
        let nodes = self.nodes().await;
        for node in nodes {
            execute(self.options(node).database(name), "CREATE EXTENSION citus").await;
        }
        for (at, (host, port)) in nodes.iter().enumerate() {
            let function = if at == 0 { "citus_set_coordinator_host" } else { "citus_add_node" };
            execute(self.options(&nodes[0]).database(name), &format!("SELECT {function}('{host}', {port})"))
                .await;
        }
        self.url(name)
    }

    pub async fn remove(&self, name: &str) {
        self.on_all(&format!("DROP DATABASE IF EXISTS {name} WITH (FORCE)")).await;
    }

    pub fn coordinator(&self) -> PgConnectOptions {
        self.coordinator.as_str().parse().unwrap()
    }

    fn url(&self, name: &str) -> String {
        let mut url = self.coordinator.clone();
        url.set_path(name);
        url.into()
    }

    fn options(&self, (host, port): &(String, i32)) -> PgConnectOptions {
        self.coordinator().host(host).port(*port as u16)
    }

    async fn nodes(&self) -> &[(String, i32)] {
        let read = || async {
            let query = sqlx::query_as("SELECT nodename, nodeport FROM pg_dist_node ORDER BY groupid");
            query.fetch_all(&mut self.coordinator().connect().await.unwrap()).await.unwrap()
        };
        self.nodes.get_or_init(read).await
    }

    async fn on_all(&self, sql: &str) {
        for node in self.nodes().await {
            execute(self.options(node), sql).await;
        }
    }
}

async fn execute(options: PgConnectOptions, sql: &str) {
    sqlx::raw_sql(AssertSqlSafe(sql)).execute(&mut options.connect().await.unwrap()).await.unwrap();
}
