//! Work that fails each time that it is tried.

use serde_json::{Value, json};

use crate::app::TestApp;
use crate::app::story::tweet;

/// The first and the last share a shard.
const ARTICLES: usize = 17;

fn link_to(article: usize, id: &str) -> Value {
    tweet(&format!("{id}{article}"), &format!("https://daily.example/{article}"))
}

/// `harm` makes the first article's work fail, until `cure`.
async fn sets_aside(harm: &str, cure: &str) {
    let app = TestApp::new().await;
    let article =
        |id| json!({"id": id, "url": format!("https://daily.example/{id}"), "title": "Tram derails"});
    app.load(&Vec::from_iter((1..=ARTICLES).map(article)), &[]).await;
    app.execute(harm).await;
    app.post("/rebuild", json!({})).await.expect(202);
    app.post("/tweets", (1..=ARTICLES).map(|article| link_to(article, "a")).collect()).await.ok();

    let status = app.wait_for("/status", |status| status["settled"] == true).await;
    assert_eq!(
        (&status["failed_jobs"], &status["failures"][0]["article"]),
        (&json!(1), &json!("1")),
        "{status}"
    );
    assert!(status["failures"][0]["error"].is_string());
    assert!(app.get("/metrics").await.text.contains("\nnewsecho_failed_jobs 1\n"));
    app.post("/tweets", json!([link_to(1, "b"), link_to(ARTICLES, "b")])).await.ok();
    app.wait_for("/status", |status| status["settled"] == true).await;
    for (article, linked) in [(2, 1), (ARTICLES, 2)] {
        assert_eq!(app.get(&format!("/articles/{article}/popularity")).await.ok()["linked"], linked);
    }

    app.execute(cure).await;
    app.post("/rebuild", json!({})).await.expect(202);
    assert_eq!(app.counted("1").await, "a1 b1 |");
}

#[tokio::test]
async fn an_article_that_cannot_be_written_is_set_aside_and_blocks_no_other() {
    let harm = "ALTER TABLE fits ADD CONSTRAINT harm CHECK (article <> 1) NOT VALID";
    sets_aside(harm, "ALTER TABLE fits DROP CONSTRAINT harm").await;
}

#[tokio::test]
async fn an_article_that_cannot_be_read_is_set_aside_and_blocks_no_other() {
    let harm = "INSERT INTO matchers (article, method, training) VALUES (1, 'unheard_of', 'both')";
    sets_aside(harm, "DELETE FROM matchers").await;
}
