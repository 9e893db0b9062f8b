use serde_json::json;

use crate::app::TestApp;

#[tokio::test]
async fn the_demo_loads_whole_and_answers_the_documented_examples() {
    let app = TestApp::with_options(&["--demo"]).await;
    let status = app.get("/status").await.ok();
    assert_eq!(status["articles"], include_str!("../../assets/demo/articles.jsonl").lines().count());
    let loaded = app.number("SELECT count(*) FROM tweets WHERE id NOT LIKE 'demo-live-%'").await;
    assert_eq!(loaded as usize, include_str!("../../assets/demo/tweets.jsonl").lines().count());

    app.settle().await;
    let texts = ["Everyone off the stranded ferry is safe", "Soup for lunch"];
    let request = json!({"article": "https://news.example/2024/ferry-aground", "texts": texts});
    let scores = app.post("/score", request).await.ok();
    assert_eq!([&scores["scores"][0]["relevant"], &scores["scores"][1]["relevant"]], [true, false]);
    let ferry = app.get("/articles/ferry/popularity").await.ok();
    assert!(ferry["linked"].as_u64() > Some(20) && ferry["related"].as_u64() > Some(20), "{ferry}");
    app.wait_for("/articles/ferry/popularity", |later| later["total"].as_u64() > ferry["total"].as_u64())
        .await;
}

#[tokio::test]
async fn loading_the_demo_again_keeps_what_a_user_changed() {
    let mut app = TestApp::with_options(&["--demo"]).await;
    app.post("/articles", json!({"id": "ferry", "title": "My own ferry"})).await.ok();
    app.post("/deletions", json!({"ids": ["demo-001"]})).await.ok();
    app.patch("/sources/1", json!({"enabled": false})).await.ok();
    let before = app.get("/status").await.ok();
    app.restart().await;
    let after = app.get("/status").await.ok();
    assert_eq!([&after["articles"], &after["tweets"]], [&before["articles"], &before["tweets"]]);
    assert_eq!(app.get("/articles/ferry").await.ok()["title"], "My own ferry");
}
