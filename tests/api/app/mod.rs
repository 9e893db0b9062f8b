//! `TestApp`: a server of its own for each test, on a database of its own.

pub mod cluster;
mod database;
mod gate;
mod process;
mod reply;
mod site;
pub mod story;
mod stream;
mod wire;

use std::collections::BTreeMap;
use std::process::Command;
use std::time::{Duration, Instant};

use newsecho::runtime::database::private::Cluster;
use reqwest::{Method, RequestBuilder};
use serde_json::Value;
use sqlx::{AssertSqlSafe, ConnectOptions, PgConnection};
use tempfile::TempDir;

pub use database::TestDatabase;
pub use gate::Gate;
pub use process::{Process, newsecho, open_folder, printed, refusal};
pub use reply::Reply;
pub use site::Site;
pub use stream::{Stream, parameters};
pub use wire::Wire;

pub struct TestApp {
    pub process: Process,
    /// `None` when the server runs its private Postgres.
    pub database: Option<TestDatabase>,
    pub data_dir: TempDir,
    /// Sent with every request.
    pub key: Option<String>,
    /// Those of the next start.
    pub options: Vec<String>,
    client: reqwest::Client,
}

impl TestApp {
    pub async fn new() -> Self {
        Self::with_options(&[]).await
    }

    pub async fn with_options(options: &[&str]) -> Self {
        Self::start(Some(TestDatabase::create().await), options).await
    }

    /// With the private Postgres, which takes a second longer to start.
    pub async fn private() -> Self {
        Self::start(None, &[]).await
    }

    /// Another server on the same database.
    pub async fn beside(&self, options: &[&str]) -> Self {
        Self::start(self.database.clone(), options).await
    }

    pub async fn start(database: Option<TestDatabase>, options: &[&str]) -> Self {
        let (data_dir, options) = (open_folder(), Vec::from_iter(options.iter().map(ToString::to_string)));
        let process = Process::serve(data_dir.path(), database.as_ref(), &options).await;
        let client = reqwest::Client::builder().no_proxy().build().unwrap();
        Self { process, database, data_dir, key: None, options, client }
    }

    pub async fn on_one_postgres() -> Self {
        Self::start(Some(TestDatabase::on_one_postgres().await), &[]).await
    }

    /// Kills the server with SIGKILL, if it still runs, and starts it again.
    pub async fn restart(&mut self) {
        self.process.kill();
        self.process = Process::serve(self.data_dir.path(), self.database.as_ref(), &self.options).await;
    }

    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let request = self.client.request(method, format!("http://{}{path}", self.process.address));
        self.key.iter().fold(request, RequestBuilder::bearer_auth)
    }

    /// The program with these arguments, set to this server's database.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = newsecho();
        command.args(arguments).env("NEWSECHO_DATA_DIR", self.data_dir.path());
        command.envs(self.database.iter().map(|database| ("DATABASE_URL", &database.url)));
        command
    }

    /// To this server's database, whichever kind it is.
    pub async fn connect(&self) -> PgConnection {
        if let Some(database) = &self.database {
            return database.connect().await;
        }
        let cluster = Cluster::locate(self.data_dir.path()).await.unwrap();
        cluster.connect_options().unwrap().connect().await.unwrap()
    }

    pub async fn execute(&self, sql: &str) {
        sqlx::raw_sql(AssertSqlSafe(sql)).execute(&mut self.connect().await).await.unwrap();
    }

    pub async fn number(&self, sql: &str) -> i64 {
        sqlx::query_scalar(AssertSqlSafe(sql)).fetch_one(&mut self.connect().await).await.unwrap()
    }

    /// From then on the server asks for one.
    pub fn make_key(&self, scope: &str) -> String {
        printed(&mut self.command(&["keys", "create", "--scope", scope])).trim().to_owned()
    }

    pub async fn get(&self, path: &str) -> Reply {
        Reply::of(self.request(Method::GET, path)).await
    }

    pub async fn delete(&self, path: &str) -> Reply {
        Reply::of(self.request(Method::DELETE, path)).await
    }

    pub async fn post(&self, path: &str, body: Value) -> Reply {
        Reply::of(self.request(Method::POST, path).json(&body)).await
    }

    pub async fn put(&self, path: &str, body: Value) -> Reply {
        Reply::of(self.request(Method::PUT, path).json(&body)).await
    }

    pub async fn patch(&self, path: &str, body: Value) -> Reply {
        Reply::of(self.request(Method::PATCH, path).json(&body)).await
    }

    /// As `curl --data-binary` sends it.
    pub async fn post_bytes(&self, path: &str, body: impl Into<reqwest::Body>) -> Reply {
        Reply::of(
            self.request(Method::POST, path)
                .header("content-type", "application/x-www-form-urlencoded")
                .body(body),
        )
        .await
    }

    /// Uploads articles and tweets, none of which may be rejected, and waits for their counts.
    pub async fn load(&self, articles: &[Value], tweets: &[Value]) {
        for (path, records) in [("/articles/batch", articles), ("/tweets", tweets)] {
            if !records.is_empty() {
                let report = self.post(path, records.into()).await.ok();
                assert_eq!(report["rejected"], 0, "{report}");
            }
        }
        self.settle().await;
    }

    pub async fn settle(&self) {
        let status = self.wait_for("/status", |status| status["settled"] == true).await;
        assert_eq!(status["failed_jobs"], 0, "{status}");
    }

    /// Asks until the reply is a success that `reached` accepts.
    pub async fn wait_for(&self, path: &str, reached: impl Fn(&Value) -> bool) -> Value {
        let deadline = Instant::now() + Duration::from_secs(120);
        loop {
            let reply = self.get(path).await;
            if reply.status == 200 && reached(&reply.json()) {
                return reply.json();
            }
            assert!(Instant::now() < deadline, "{path} stayed at {}\n{}", reply.text, self.process.log());
            tokio::time::sleep(Duration::from_millis(15)).await;
        }
    }

    /// The items of every page.
    pub async fn items(&self, path: &str) -> Vec<Value> {
        let (mut items, mut page) = (Vec::new(), self.get(path).await.ok());
        loop {
            items.extend_from_slice(page["items"].as_array().unwrap());
            let Some(cursor) = page["next_cursor"].as_str() else { return items };
            page = self
                .get(&format!("{path}{}cursor={cursor}", if path.contains('?') { '&' } else { '?' }))
                .await
                .ok();
        }
    }

    /// One field of each item of a list.
    pub async fn column(&self, path: &str, field: &str) -> Vec<Value> {
        self.items(path).await.iter().map(|item| item[field].clone()).collect()
    }

    /// Once settled: the kind of each tweet that counts for an article. Its three sources must agree.
    pub async fn kinds(&self, article: &str) -> BTreeMap<String, String> {
        self.settle().await;
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        let listed = self.items(&format!("/articles/{article}/tweets?limit=1000")).await;
        let kinds: BTreeMap<_, _> =
            listed.iter().map(|tweet| (text(&tweet["id"]), text(&tweet["kind"]))).collect();
        let popularity = self.get(&format!("/articles/{article}/popularity")).await.ok();
        let ranked =
            self.items("/popularity").await.into_iter().find(|item| item["article"] == article).unwrap();
        for counts in [popularity, ranked] {
            assert_eq!(counts["total"], listed.len(), "{counts}");
            assert_eq!(counts["linked"], kinds.values().filter(|kind| *kind == "linked").count(), "{counts}");
        }
        kinds
    }

    /// `kinds` in a form to compare by eye: the linked ids, a bar, then the related ones.
    pub async fn counted(&self, article: &str) -> String {
        let kinds = self.kinds(article).await;
        let ids = |wanted: &str| {
            Vec::from_iter(kinds.iter().filter(|(_, kind)| *kind == wanted).map(|(id, _)| id.as_str()))
                .join(" ")
        };
        format!("{} | {}", ids("linked"), ids("related")).trim().to_owned()
    }
}
