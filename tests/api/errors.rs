use serde_json::json;

use crate::app::TestApp;
use crate::app::story::article;

#[tokio::test]
async fn a_bad_query_or_path_is_a_problem_that_names_it() {
    let app = TestApp::new().await;
    for (path, status, code, named) in [
        ("/nowhere", 404, "unknown_route", "/docs"),
        ("/rebuild", 405, "method_not_allowed", "GET"),
        ("/popularity?form=2025-01-01", 400, "unknown_parameter", "`form`"),
        ("/status?verbose", 400, "unknown_parameter", "`verbose`"),
        ("/popularity?from=2025-02-30", 400, "invalid_parameter", "`from`"),
        ("/popularity?from=2025-02-02&to=2025-02-01", 400, "invalid_parameter", "`to`"),
        ("/popularity?tz=Mars", 400, "invalid_parameter", "`tz`"),
        ("/articles?limit=1001", 400, "invalid_parameter", "limit"),
        ("/articles?limit=-1", 400, "invalid_parameter", "limit"),
        ("/articles?cursor=x%27", 400, "invalid_cursor", "`cursor`"),
        ("/articles?q=%00", 400, "invalid_field", "NUL"),
        ("/tweets/a%00b", 400, "invalid_parameter", "control"),
        ("/score?text=x", 400, "invalid_parameter", "`article`"),
    ] {
        let detail = app.get(path).await.problem(status, code);
        assert!(detail.contains(named), "{path}: {detail}");
    }
}

#[tokio::test]
async fn a_bad_body_is_a_problem_that_names_the_field() {
    let app = TestApp::new().await;
    app.load(&[article()], &[]).await;
    for (path, body, status, code, named) in [
        ("/score", json!({"article": "tram", "texts": ["x", 1]}), 400, "invalid_field", "texts[1]"),
        ("/score", json!({"article": "tram", "texts": [], "explian": true}), 400, "invalid_field", "explian"),
        ("/score", json!({"article": "tram", "texts": vec!["x"; 1001]}), 413, "too_many_items", "1000"),
        (
            "/articles/tram/matchers",
            json!({"method": "svm", "threshold": 7}),
            400,
            "invalid_field",
            "threshold",
        ),
        ("/articles/tram/matchers", json!({"method": "magic"}), 400, "invalid_field", "naive_bayes"),
        ("/articles", json!({"url": "javascript:alert(1)"}), 400, "invalid_url", "`url`"),
        ("/articles", json!({"id": 1.5e18, "url": "https://a.example"}), 400, "invalid_field", "`id`"),
    ] {
        let detail = app.post(path, body).await.problem(status, code);
        assert!(detail.contains(named), "{path}: {detail}");
    }
    assert!(app.post_bytes("/score", "{\"article\": ").await.problem(400, "invalid_json").contains("line 1"));
}

#[tokio::test]
async fn a_replys_request_id_is_in_the_log_and_its_query_is_not() {
    let app = TestApp::with_options(&["--log-format", "json"]).await;
    let reply = app.get("/score?article=none&text=private-words").await;
    let log = app.process.log();
    let line =
        log.lines().find(|line| line.contains(reply.headers["x-request-id"].to_str().unwrap())).unwrap();
    assert_eq!(serde_json::from_str::<serde_json::Value>(line).unwrap()["status"], 404);
    assert!(!log.contains("private-words"));
}
