//! A database that is gone, or full.

use serde_json::json;

use crate::app::TestApp;
use crate::app::story::{TITLE, article, link, talk};
use crate::readiness::shows;

#[tokio::test]
async fn without_its_database_the_server_says_so_and_recovers_by_itself() {
    let app = TestApp::new().await;
    app.load(&[article()], &[link("a")]).await;
    let score = format!("/score?article=tram&text={TITLE}");
    let scored = app.get(&score).await.ok();
    let database = app.database.as_ref().unwrap();

    database.set_reachable(false).await;
    for path in
        ["/health", "/status", "/articles/tram/popularity", "/popularity?format=csv", "/topics", "/trends"]
    {
        let refused = app.get(path).await;
        refused.problem(503, "database_unavailable");
        assert_eq!(refused.headers["retry-after"], "1");
    }
    app.post("/tweets", link("b")).await.problem(503, "database_unavailable");
    app.post("/articles", article()).await.problem(503, "database_unavailable");
    assert!(app.get("/metrics").await.text.contains("\nnewsecho_database_up 0\n"));
    assert_eq!(app.get(&score).await.ok(), scored, "a model in memory goes on scoring");

    database.set_reachable(true).await;
    app.wait_for("/health", |_| true).await;
    app.load(&[], &[talk("c")]).await;
    assert_eq!(app.counted("tram").await, "a | c");
}

/// Has Postgres answer a write to `table` as it does when a file cannot grow. The sequence counts the attempts.
fn fill_disk(table: &str) -> String {
    format!(
        "CREATE SEQUENCE IF NOT EXISTS attempts_on_{table};
         CREATE OR REPLACE FUNCTION no_space() RETURNS trigger LANGUAGE plpgsql AS
             $$BEGIN PERFORM nextval('attempts_on_' || TG_TABLE_NAME); RAISE disk_full; END$$;
         CREATE TRIGGER no_space AFTER INSERT ON {table} FOR EACH ROW EXECUTE FUNCTION no_space()"
    )
}

#[tokio::test]
async fn a_full_disk_refuses_writes_by_name_and_damages_nothing() {
    let app = TestApp::on_one_postgres().await;
    app.load(&[article()], &[link("a")]).await;
    app.execute(&fill_disk("matches")).await;
    app.post("/tweets", link("b")).await.ok();
    app.execute(&fill_disk("tweets")).await;
    app.execute(&fill_disk("articles")).await;
    assert!(app.post("/tweets", link("c")).await.problem(507, "disk_full").contains("free some space"));
    app.post("/articles", json!({"url": "https://a.example", "title": "A"})).await.problem(507, "disk_full");

    // More attempts than a job has that fails by its own fault.
    app.execute(
        "DO $$BEGIN WHILE (SELECT last_value FROM attempts_on_matches) < 5 LOOP PERFORM pg_sleep(0.02); END LOOP; END$$",
    )
    .await;
    let status = app.get("/status").await.ok();
    assert_eq!(
        json!([status["tweets"], status["articles"], status["settled"], status["failed_jobs"]]),
        json!([2, 1, false, 0])
    );
    assert_eq!(app.get("/articles/tram/popularity").await.ok()["linked"], 1);

    shows(&app, "disk_full", "disk is full").await;

    app.execute("DROP FUNCTION no_space CASCADE").await;
    app.settle().await;
    app.load(&[], &[link("c")]).await;
    app.get("/ready").await.ok();
    assert_eq!(app.counted("tram").await, "a b c |");
}

#[tokio::test]
async fn uploads_leave_the_private_postgres_room_to_run_and_to_delete() {
    let mut app = TestApp::private().await;
    app.load(&[article()], &[link("a"), link("b")]).await;
    app.options = vec![format!("--min-free-mib={}", u32::MAX)];
    app.restart().await;
    shows(&app, "disk_full", "disk is full").await;
    assert!(app.post("/tweets", link("c")).await.problem(507, "disk_full").contains("--min-free-mib"));
    app.delete("/tweets/a").await.expect(204);
    assert_eq!(app.counted("tram").await, "b |");
}
