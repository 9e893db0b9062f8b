//! An author is an account on a platform.

use serde_json::{Value, json};

use crate::app::TestApp;
use crate::app::story::{article, link, with};

fn by(id: &str, platform: &str, author: &str, author_id: Option<&str>) -> Value {
    with(link(id), json!({"platform": platform, "author": author, "author_id": author_id}))
}

fn accounts() -> Vec<Value> {
    vec![
        by("t1", "twitter", "robin", Some("1975")),
        by("t2", "twitter", "Robin", None),
        by("t3", "twitter", "robin_before", Some("1975")),
        by("t4", "twitter", "1975", Some("88")),
        by("r1", "reddit", "robin", Some("1975")),
        by("https://north.example/1", "mastodon", "robin", Some("https://north.example/users/robin")),
        by(
            "https://north.example/2",
            "mastodon",
            "robin@north.example",
            Some("https://north.example/@robin"),
        ),
        by("https://south.example/1", "mastodon", "robin", Some("https://south.example/users/robin")),
    ]
}

#[tokio::test]
async fn namesakes_count_apart_and_an_account_counts_once_under_all_its_handles() {
    let app = TestApp::new().await;
    app.load(&[article()], &accounts()).await;
    assert_eq!(app.get("/articles/tram/popularity").await.ok()["authors"], 5);
    assert_eq!(app.column("/topics", "authors").await, [5]);
}

#[tokio::test]
async fn a_name_that_fits_several_accounts_is_refused_with_the_requests_that_fit_one() {
    let app = TestApp::new().await;
    app.load(&[article()], &accounts()).await;
    let refusal = app.post("/deletions", json!({"author": "@robin", "ids": ["t4"]})).await;
    let detail = refusal.problem(409, "ambiguous_author");
    let offered = Vec::from_iter(detail.split_once("these: ").unwrap().1.split(", "));
    assert_eq!(offered.len(), 4, "{detail}");
    app.post("/deletions", json!({"author": "1975", "platform": "X"})).await.problem(409, "ambiguous_author");
    assert_eq!(app.get("/status").await.ok()["tweets"], 8);

    let mut deleted = Vec::new();
    for request in offered {
        deleted.push(app.post_bytes("/deletions", request.to_owned()).await.ok()["deleted"].clone());
    }
    assert_eq!(deleted, [2, 1, 1, 3]);
    assert_eq!(app.counted("tram").await, "t4 |");
}

#[tokio::test]
async fn whoever_took_an_accounts_old_handle_keeps_their_posts() {
    let app = TestApp::new().await;
    let posts = [("a", "new", "1"), ("b", "old", "1"), ("c", "old", "2")];
    app.load(&[article()], &posts.map(|(id, handle, account)| by(id, "twitter", handle, Some(account))))
        .await;
    assert_eq!(app.post("/deletions", json!({"author": "new"})).await.ok()["deleted"], 2);
    assert_eq!(app.counted("tram").await, "c |");
}
