//! Collecting posts, from stand-ins that follow the platforms' specifications.

mod bluesky;
mod defining;
mod mastodon;
mod retention;
mod x;

use chrono::{TimeDelta, Utc};
use newsecho_core::records::Time;
use serde_json::{Value, json};

use crate::app::story::{article, with};
use crate::app::{Site, TestApp};

fn minutes_ago(minutes: i64) -> Time {
    Utc::now() - TimeDelta::minutes(minutes)
}

/// With the tram's article from two hours ago, and this source.
async fn following(source: Value) -> TestApp {
    let app = TestApp::with_options(&[Site::ALLOWED]).await;
    app.load(&[with(article(), json!({"published_at": minutes_ago(120)}))], &[]).await;
    app.post("/sources", source).await.expect(201);
    app
}

fn tweet_path(id: &str) -> String {
    format!("/tweets/{}", url::form_urlencoded::byte_serialize(id.as_bytes()).collect::<String>())
}

async fn wait_for_tweets(app: &TestApp, number: usize) {
    app.wait_for("/status", |status| status["tweets"] == number && status["settled"] == true).await;
}

fn time(value: &Value) -> Time {
    value.as_str().unwrap().parse().unwrap()
}
