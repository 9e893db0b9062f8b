//! Past a limit, the refusal names it, and the server goes on.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::{Value, json};

use crate::app::story::{article, link, with};
use crate::app::{TestApp, Wire};

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// `start`, and then 2 GiB of one letter once it is unpacked.
fn endless(start: &str) -> Vec<u8> {
    [gzip(start.as_bytes()), gzip(&vec![b'a'; 1 << 20]).repeat(2048)].concat()
}

#[tokio::test]
async fn a_request_past_a_limit_is_refused_with_its_figure() {
    let app = TestApp::new().await;
    let at = |id, time: &str| with(link(id), json!({"created_at": time}));
    app.load(&[article()], &[at("a", "1971-01-01T00:00:00Z"), at("b", "2026-01-01T00:00:00Z")]).await;
    let bytes = |body: Value| body.to_string().into_bytes();
    let texts = || bytes(json!({"texts": vec!["x"; 1001]}));
    let examples = vec![r#"{"text": "x", "label": "y"}"#; 50_001].join(",");
    for (path, body, status, code, figure) in [
        ("/score", vec![b' '; (16 << 20) + 1], 413, "too_large", "16 MiB"),
        (
            "/score",
            format!(r#"{{"texts": [{}""]}}"#, r#""","#.repeat(3 << 20)).into(),
            413,
            "too_large",
            "128 MiB",
        ),
        (
            "/score",
            bytes(json!({"article": "tram", "texts": ["x".repeat(1 << 20)]})),
            413,
            "too_large",
            "128 KiB",
        ),
        (
            "/trends/labelled",
            bytes(json!({"topic": "a", "label": "b", "tweets": vec!["x"; 50_001]})),
            422,
            "no_good_records",
            "50000",
        ),
        ("/analyze", texts(), 413, "too_many_items", "1000"),
        ("/verify", texts(), 413, "too_many_items", "1000"),
        ("/classifiers/news/predict", texts(), 413, "too_many_items", "1000"),
        (
            "/classifiers",
            format!(r#"{{"name": "a", "examples": [{examples}]}}"#).into(),
            413,
            "too_many_items",
            "50000",
        ),
        ("/deletions", bytes(json!({"ids": vec![1; 100_001]})), 413, "too_many_items", "100000"),
        ("/articles", bytes(with(article(), json!({"title": "x".repeat(4097)}))), 413, "too_large", "4096"),
        ("/tweets", endless(r#"{"text": ""#), 413, "record_too_large", "8 MiB"),
        ("/tweets", endless("id,text\n1,"), 413, "record_too_large", "8 MiB"),
        ("/articles/batch", endless("<rss><channel>"), 413, "file_too_large", "16 MiB"),
        (
            "/tweets",
            format!(r#"{{"text": {}"#, "[".repeat(100_000)).into(),
            422,
            "no_good_records",
            "64 levels",
        ),
        (
            "/tweets",
            format!("text,urls\nx,{}", "a ".repeat(1 << 20)).into(),
            422,
            "no_good_records",
            "512 KiB",
        ),
    ] {
        let detail = app.post_bytes(path, body).await.problem(status, code);
        assert!(detail.contains(figure), "{path}: {detail}");
    }
    let timeline = app.get("/articles/tram/popularity?interval=hour&from=1971-01-01&to=2026-01-01").await;
    assert!(timeline.problem(400, "too_many_buckets").contains("10000"));
    assert_eq!(app.counted("tram").await, "a b |");
    #[cfg(target_os = "linux")]
    assert!(app.process.peak_mebibytes() < 300, "{} MiB", app.process.peak_mebibytes());
}

#[tokio::test]
async fn a_refusal_that_leaves_the_body_unread_says_that_the_connection_ends() {
    let app = TestApp::new().await;
    let unread = app.post_bytes("/nowhere", vec![b' '; 1 << 20]).await;
    assert_eq!(unread.headers["connection"], "close");
    for read in
        [app.post("/tweets", link("a")).await, app.post_bytes("/score", "{").await, app.get("/nowhere").await]
    {
        assert!(!read.headers.contains_key("connection"), "{}", read.text);
    }
}

#[tokio::test]
async fn a_client_that_stalls_is_let_go() {
    let app = TestApp::with_options(&["--client-timeout", "1s"]).await;
    let mut in_head = Wire::connect(&app).await;
    in_head.send("GET /health HTTP/1.1\r\n").await;
    for wire in [Wire::begin_post(&app, "/score", 9).await, Wire::begin_post(&app, "/tweets", 9).await] {
        let reply = wire.reply().await;
        assert!(reply.starts_with("HTTP/1.1 408") && reply.contains("500 bytes a second"), "{reply}");
    }
    assert!(!in_head.reply().await.contains("200 OK"));
}

#[tokio::test]
async fn connections_past_the_limit_are_turned_away() {
    let app = TestApp::with_options(&["--max-connections", "1"]).await;
    let _seated = Wire::begin_post(&app, "/score", 9).await;
    let reply = Wire::connect(&app).await.reply().await;
    assert!(reply.starts_with("HTTP/1.1 429") && reply.contains("limit of 1 connections"), "{reply}");
}

#[tokio::test]
async fn uploads_past_the_limit_wait_while_scoring_goes_on() {
    let app = TestApp::new().await;
    app.load(&[article()], &[]).await;
    let (file, mut running) = (link("a").to_string(), Vec::new());
    for _ in 0..16 {
        running.push(Wire::begin_post(&app, "/tweets", file.len()).await);
    }
    let refused = app.post("/tweets", link("b")).await;
    assert!(
        refused.problem(429, "busy").contains("16 uploads") && refused.headers.contains_key("retry-after")
    );
    app.get("/score?article=tram&text=tram").await.ok();
    for mut wire in running {
        wire.send(&file).await;
        assert!(wire.reply().await.starts_with("HTTP/1.1 200"));
    }
    app.post("/tweets", link("b")).await.ok();
}

#[tokio::test]
async fn uploads_wait_for_matching_that_is_far_behind_while_scoring_goes_on() {
    let api = TestApp::with_options(&["--role", "api"]).await;
    api.post("/articles", article()).await.expect(201);
    api.post("/tweets", link("a")).await.ok();
    api.execute("UPDATE tweet_log SET written = 5000001").await;
    assert!(api.get("/metrics").await.text.contains("\nnewsecho_tweets_pending 5000001\n"));
    assert!(api.post("/tweets", link("b")).await.problem(429, "busy").contains("5000000"));
    api.get("/score?article=tram&text=tram").await.ok();

    let _worker = api.beside(&["--role", "worker"]).await;
    api.settle().await;
    api.post("/tweets", link("b")).await.ok();
}
