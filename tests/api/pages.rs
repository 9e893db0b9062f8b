use axum::http::StatusCode;
use axum::response::Html;
use serde_json::{Value, json};

use crate::app::story::{BODY, TITLE, talk, tweet};
use crate::app::{Site, TestApp};

fn serve_page(site: &Site, path: &str, title: &str, body: &str) -> String {
    let page = Html(format!("<html lang=en><title>{title}</title><article><p>{body}</p></article></html>"));
    site.serve(path, move |_| page.clone())
}

/// Once it has its text, or a reason for having none.
async fn tried(app: &TestApp, id: &str) -> Value {
    let is_tried =
        |article: &Value| article["text_state"] == "present" || article["text_problem"].is_string();
    app.wait_for(&format!("/articles/{id}"), is_tried).await
}

#[tokio::test]
async fn article_with_only_an_address_gets_its_text_and_the_address_it_moved_to() {
    let (site, app) = (Site::start().await, TestApp::with_options(&[Site::ALLOWED]).await);
    let moved_to = serve_page(&site, "/city/tram", TITLE, BODY);
    let made = app
        .post("/articles", json!({"id": "tram", "url": site.redirect("/2025/tram", &moved_to)}))
        .await
        .expect(201);
    assert_eq!(made["text_state"], "pending");
    app.load(&[], &[tweet("1", &moved_to), talk("2")]).await;
    let article = tried(&app, "tram").await;
    assert_eq!(
        (&article["title"], &article["body"], &article["aliases"]),
        (&json!(TITLE), &json!(BODY), &json!([moved_to]))
    );
    assert_eq!(app.counted("tram").await, "1 | 2");
}

#[tokio::test]
async fn dead_address_gives_no_text_and_merges_nothing() {
    let (site, app) = (Site::start().await, TestApp::with_options(&[Site::ALLOWED]).await);
    let (home, section) = (serve_page(&site, "/", "Daily", BODY), serve_page(&site, "/city", "City", BODY));
    let other = serve_page(&site, "/other", TITLE, BODY);
    app.load(
        &[json!({"id": "other", "url": other, "title": TITLE})],
        &[tweet("1", &home), tweet("2", &site.url("/gone"))],
    )
    .await;
    let cases = [
        (site.url("/gone"), "status 404"),
        (site.redirect("/old", &home), "front page"),
        (site.redirect("/city/old", &section), "front page"),
        (site.redirect("/twin", &other), "the article `other`"),
        (serve_page(&site, "/soft", "Page not found | Daily", BODY), "error page"),
        (serve_page(&site, "/wall", TITLE, "Subscribe to continue reading."), "subscription"),
        (site.serve("/paper", |_| ([("content-type", "application/pdf")], "%PDF-")), "not HTML"),
    ];
    let articles =
        Vec::from_iter(cases.iter().enumerate().map(|(id, (url, _))| json!({"id": id, "url": url})));
    app.load(&articles, &[]).await;
    for (id, (_, reason)) in cases.iter().enumerate() {
        let article = tried(&app, &id.to_string()).await;
        assert!(article["text_problem"].as_str().unwrap().contains(reason), "{article}");
        assert_eq!(
            (&article["text_state"], &article["title"], &article["aliases"]),
            (&json!("missing"), &Value::Null, &json!([]))
        );
    }
    app.settle().await;
    let popularity = app.get("/articles/0/popularity").await.ok();
    assert_eq!((&popularity["linked"], &popularity["related"]), (&json!(1), &Value::Null));
    app.wait_for("/fetches", |counts| counts["pages_failed"] == 7).await;
    assert_eq!(app.post("/articles/batch", articles.into()).await.ok()["duplicates"], 7);
}

#[tokio::test]
async fn page_that_was_down_is_tried_again() {
    let (site, app) = (Site::start().await, TestApp::with_options(&[Site::ALLOWED]).await);
    app.load(&[json!({"id": "tram", "url": site.serve("/tram", |_| StatusCode::BAD_GATEWAY)})], &[]).await;
    assert_eq!(tried(&app, "tram").await["text_state"], "pending");
    serve_page(&site, "/tram", TITLE, BODY);
    for _ in 0..600 {
        if app.get("/articles/tram").await.ok()["title"] == TITLE {
            break;
        }
        app.post("/fetches/retry", Value::Null).await.expect(202);
        tokio::time::sleep(std::time::Duration::from_millis(100)).await;
    }
    assert_eq!(app.get("/articles/tram").await.ok()["text_problem"], Value::Null);
}

#[tokio::test]
async fn private_address_is_not_called_by_default() {
    let (site, app) = (Site::start().await, TestApp::new().await);
    app.load(&[json!({"id": "tram", "url": serve_page(&site, "/tram", TITLE, BODY)})], &[]).await;
    assert!(tried(&app, "tram").await["text_problem"].as_str().unwrap().contains("--allow-private-hosts"));
    app.post("/feeds", json!({"url": site.url("/rss")})).await.problem(400, "invalid_url");
    assert!(site.calls().is_empty());
}

#[tokio::test]
async fn only_the_pages_that_are_needed_and_allowed_are_fetched() {
    let (site, app) = (Site::start().await, TestApp::with_options(&[Site::ALLOWED]).await);
    app.post("/articles?fetch=false", json!({"url": site.url("/forbidden")})).await.expect(201);
    app.load(
        &[
            json!({"url": site.url("/titled"), "title": TITLE}),
            json!({"id": "last", "url": site.url("/last")}),
        ],
        &[],
    )
    .await;
    tried(&app, "last").await;
    assert_eq!(site.calls(), ["/last"]);
}
