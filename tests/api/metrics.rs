use crate::app::TestApp;
use crate::app::story::{article, link};

#[tokio::test]
async fn metrics_count_requests_by_route_and_show_the_backlog() {
    let app = TestApp::with_options(&["--role", "api"]).await;
    app.post("/articles", article()).await.expect(201);
    app.post("/tweets", link("a")).await.ok();
    for path in ["/articles/made-up", "/articles/made-up-too", "/made-up"] {
        app.get(path).await.expect(404);
    }
    let metrics = app.get("/metrics").await.text;
    for line in [
        r#"newsecho_requests_total{method="GET",route="/articles/{id}",status="404"} 2"#,
        r#"newsecho_request_duration_seconds_count{method="POST",route="/tweets"} 1"#,
        "newsecho_database_up 1",
        "newsecho_tweets_pending 1",
        "newsecho_articles_pending 1",
    ] {
        assert!(metrics.lines().any(|found| found == line), "{line} is not in\n{metrics}");
    }
    let lag =
        metrics.lines().find_map(|line| line.strip_prefix("newsecho_lag_seconds ")?.parse::<f64>().ok());
    assert!(lag > Some(0.0) && !metrics.contains("made-up"), "{metrics}");
}
