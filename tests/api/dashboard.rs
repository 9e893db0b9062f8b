use reqwest::Method;
use serde_json::{Value, json};

use crate::app::TestApp;

#[tokio::test]
async fn the_dashboards_files_come_with_their_type_a_policy_and_a_tag() {
    let app = TestApp::new().await;
    let files = [
        ("/", "text/html"),
        ("/assets/js/main.js", "text/javascript"),
        ("/assets/css/theme.css", "text/css"),
    ];
    for (path, kind) in files {
        let reply = app.request(Method::GET, path).send().await.unwrap();
        let headers = reply.headers();
        assert_eq!(headers["content-type"], kind);
        assert!(headers["content-security-policy"].to_str().unwrap().starts_with("default-src 'none'"));
        let again = app.request(Method::GET, path).header("if-none-match", &headers["etag"]);
        assert_eq!(again.send().await.unwrap().status(), 304);
    }
    assert_eq!(app.request(Method::GET, "/assets/js").send().await.unwrap().status(), 404);
}

/// The steps that have tweets, each with how many.
fn steps(counts: &Value) -> Vec<(usize, u64)> {
    let counts = counts.as_array().unwrap().iter().map(|count| count.as_u64().unwrap());
    counts.enumerate().filter(|&(_, count)| count > 0).collect()
}

#[tokio::test]
async fn a_sparkline_spans_the_period_or_else_the_window_or_else_the_tweets() {
    let app = TestApp::new().await;
    let articles = [
        json!({"id": "dated", "url": "https://a.example/1", "title": "Tram", "published_at": "2024-05-10T00:00:00Z"}),
        json!({"id": "undated", "url": "https://a.example/2", "title": "Bus"}),
        json!({"id": "silent", "url": "https://b.example/3", "title": "Boat"}),
    ];
    let times =
        [Some("2024-05-10T01:00:00Z"), Some("2024-05-10T07:00:00Z"), Some("2024-05-11T01:00:00Z"), None];
    let text = "https://a.example/1";
    let tweets = times.iter().zip(1..).map(|(time, id)| json!({"id": id, "text": text, "created_at": time}));
    app.load(&articles, &Vec::from_iter(tweets)).await;
    // A link would give the undated article a window.
    let labels = [1, 2, 3].map(|id| json!({"tweet": id.to_string(), "relevant": true}));
    app.post("/articles/undated/labels", json!({"labels": labels})).await.ok();
    app.settle().await;

    let sparkline = async |query: &str| {
        app.get(&format!("/popularity?sparklines=true&{query}")).await.ok()["items"][0]["sparkline"].take()
    };
    assert_eq!(steps(&sparkline("q=tram").await["linked"]), [(3, 2), (6, 1)]);
    assert_eq!(steps(&sparkline("q=tram&from=2024-05-10&to=2024-05-11").await["linked"]), [(1, 1), (7, 1)]);
    assert_eq!(steps(&sparkline("q=bus").await["related"]), [(0, 1), (5, 1), (23, 1)]);
    assert_eq!(sparkline("q=boat").await, Value::Null);

    assert_eq!(app.get("/status").await.ok()["newest_tweet_at"], "2024-05-11T01:00:00Z");
    let outlets = json!([{"domain": "a.example", "articles": 2}, {"domain": "b.example", "articles": 1}]);
    assert_eq!(app.get("/outlets").await.ok()["items"], outlets);
}
