//! A server that is alive, and yet should get no requests.

use serde_json::json;

use crate::app::TestApp;
use crate::app::story::{article, link};

/// Waits until `/status` names only this obstacle. `/ready`, the metrics and the log must show it too.
pub async fn shows(app: &TestApp, obstacle: &str, words: &str) {
    app.wait_for("/status", |status| status["obstacles"] == json!([obstacle]) && status["ready"] == false)
        .await;
    app.get("/health").await.ok();
    assert!(app.get("/ready").await.problem(503, "not_ready").contains(words));
    let metrics = app.get("/metrics").await.text;
    assert!(metrics.contains("\nnewsecho_ready 0\n"), "{metrics}");
    assert!(metrics.contains(&format!("\nnewsecho_obstacle{{reason=\"{obstacle}\"}} 1\n")), "{metrics}");
    app.process.wait_for_log(words).await;
}

#[tokio::test]
async fn a_server_is_not_ready_until_it_has_read_the_tweets() {
    let mut app = TestApp::new().await;
    app.load(&[article()], &[link("a")]).await;
    app.process.terminate();
    // With its index on disk, it would have no tweet to read.
    app.data_dir = crate::app::open_folder();
    let mut holder = app.connect().await;
    sqlx::raw_sql("BEGIN; LOCK TABLE tweets").execute(&mut holder).await.unwrap();
    app.restart().await;
    shows(&app, "index_loading", "is loading").await;
    drop(holder);
    app.wait_for("/ready", |_| true).await;
    assert!(app.get("/metrics").await.text.contains("\nnewsecho_ready 1\n"));
}

#[tokio::test]
async fn an_older_release_stands_down_while_a_newer_one_works() {
    let app = TestApp::new().await;
    app.load(&[article()], &[]).await;
    app.execute(
        "INSERT INTO workers SELECT 'newer', rank || 1::bigint, true, now() + interval '1 day' FROM workers",
    )
    .await;
    shows(&app, "superseded", "a newer release").await;
    // As the newer one does to every article.
    app.execute("UPDATE fits SET format = 0; UPDATE shards SET fits_version = fits_version + 1").await;
    app.post("/tweets", link("a")).await.ok();
    let status = app.wait_for("/status", |status| status["lag_seconds"].as_f64() > Some(1.5)).await;
    assert_eq!(status["tweets_pending"], 1);

    app.execute("UPDATE workers SET seen_at = now() - interval '1 hour'").await;
    assert_eq!(app.counted("tram").await, "a |");
    app.execute("INSERT INTO _sqlx_migrations VALUES (9999, 'future', now(), true, '', 0)").await;
    shows(&app, "superseded", "a newer release").await;
}
