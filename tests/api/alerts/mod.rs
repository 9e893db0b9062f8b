mod crossing;
mod defining;
mod delivering;
mod trends;

use std::sync::atomic::{AtomicU16, Ordering};
use std::sync::{Arc, Mutex};

use axum::Router;
use axum::http::{HeaderMap, StatusCode};
use chrono::{TimeDelta, Utc};
use serde_json::{Value, json};

use crate::app::TestApp;
use crate::app::story::with;

const ALLOW_LOOPBACK: &[&str] = &["--allow-private-hosts", "127.0.0.1"];

/// In the webhook's address, from which it must not leak.
const TOKEN: &str = "t0ken-of-the-hook";

/// A webhook on loopback, with an alert that posts to it.
struct Hook {
    /// The reply that created the alert.
    alert: Value,
    webhook: String,
    status: Arc<AtomicU16>,
    received: Arc<Mutex<Vec<(HeaderMap, String)>>>,
}

impl Hook {
    async fn on(app: &TestApp, condition: Value) -> Self {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let webhook = format!("http://{}/{TOKEN}", listener.local_addr().unwrap());
        let alert = app.post("/alerts", with(json!({"webhook": webhook}), condition)).await.expect(201);
        let hook = Self { alert, webhook, status: Arc::new(200.into()), received: Arc::default() };
        let (status, received) = (hook.status.clone(), hook.received.clone());
        let take = move |headers: HeaderMap, body: String| {
            received.lock().unwrap().push((headers, body));
            std::future::ready(StatusCode::from_u16(status.load(Ordering::SeqCst)).unwrap())
        };
        tokio::spawn(axum::serve(listener, Router::new().fallback(take)).into_future());
        hook
    }

    fn answer(&self, status: u16) {
        self.status.store(status, Ordering::SeqCst);
    }

    fn path(&self, rest: &str) -> String {
        format!("/alerts/{}{rest}", self.alert["id"].as_str().unwrap())
    }

    fn received(&self) -> Vec<(HeaderMap, String)> {
        self.received.lock().unwrap().clone()
    }

    /// Waits until the alerts have been checked against all that was uploaded.
    async fn checked(app: &TestApp) {
        app.settle().await;
        let due = "SELECT count(*) FROM alerts WHERE progress <> (SELECT sum(matched_through + fits_version) FROM shards)";
        let mut connection = app.database.as_ref().unwrap().connect().await;
        for _ in 0..2000 {
            if sqlx::query_scalar::<_, i64>(due).fetch_one(&mut connection).await.unwrap() == 0 {
                return;
            }
            tokio::time::sleep(std::time::Duration::from_millis(50)).await;
        }
        panic!("the alerts were not checked");
    }

    /// Every message so far, once no more is to come.
    async fn messages(&self, app: &TestApp) -> Vec<Value> {
        Self::checked(app).await;
        let is_sent =
            |log: &Value| log["items"].as_array().unwrap().iter().all(|item| item["state"] != "pending");
        app.wait_for(&self.path("/deliveries"), is_sent).await;
        self.received().iter().map(|(_, body)| serde_json::from_str(body).unwrap()).collect()
    }

    /// The same as `attempted`, once its job has ended, which it does a moment after the last attempt is logged.
    async fn ended(&self, app: &TestApp, times: usize) -> Value {
        self.attempted(app, times).await;
        app.wait_for(&self.path("/deliveries"), |log| log["items"][0]["state"] != "pending").await["items"][0]
            .take()
    }

    /// The newest entry of the log, once it has had so many attempts.
    async fn attempted(&self, app: &TestApp, times: usize) -> Value {
        let is_reached =
            |log: &Value| log["items"][0]["attempts"].as_array().is_some_and(|made| made.len() >= times);
        app.wait_for(&self.path("/deliveries"), is_reached).await["items"][0].take()
    }
}

fn minutes_ago(minutes: i64, tweet: Value) -> Value {
    with(tweet, json!({"created_at": Utc::now() - TimeDelta::minutes(minutes)}))
}
