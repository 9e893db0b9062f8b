use axum::http::StatusCode;
use axum::response::IntoResponse;
use newsecho_core::records::Time;
use serde_json::{Value, json};

use crate::app::story::{BODY, URL, article};
use crate::app::{Site, TestApp};

/// Serves items of a link and a title each, and answers 304 to whoever has seen this `version`.
fn serve_feed(site: &Site, version: &'static str, items: &[(&str, &str)]) -> String {
    let item = |(link, title): &(&str, &str)| {
        format!("<item><link>{link}</link><title>{title}</title><description>In short.</description></item>")
    };
    let feed = format!(
        "<rss version=\"2.0\"><channel>{}</channel></rss>",
        items.iter().map(item).collect::<String>()
    );
    site.serve("/rss", move |request| match request.headers().get("if-none-match") {
        Some(seen) if seen == version => StatusCode::NOT_MODIFIED.into_response(),
        _ => ([("etag", version)], feed.clone()).into_response(),
    })
}

/// Has the feed polled, and waits for the end of that.
async fn poll(app: &TestApp, url: &str) -> Value {
    let feed = app.post("/feeds", json!({"url": url})).await.json();
    let is_done = |feed: &Value| minutes_to_next_poll(feed) > 1;
    app.wait_for(&format!("/feeds/{}", feed["id"].as_str().unwrap()), is_done).await
}

fn minutes_to_next_poll(feed: &Value) -> i64 {
    (feed["next_poll_at"].as_str().unwrap().parse::<Time>().unwrap() - chrono::Utc::now()).num_minutes() + 1
}

#[tokio::test]
async fn feed_registers_what_is_new_and_undoes_nothing() {
    let (site, app) = (Site::start().await, TestApp::with_options(&[Site::ALLOWED]).await);
    app.load(&[article()], &[]).await;
    let tracked = format!("{URL}?utm_source=rss");
    let mut items = vec![(tracked.as_str(), "Tram derails"), ("https://daily.example/fair", "Fair opens")];
    let url = serve_feed(&site, "1", &items);
    assert_eq!(poll(&app, &url).await["articles_added"], 1);
    let tram = app.get("/articles/tram").await.ok();
    assert_eq!((&tram["url"], &tram["body"]), (&json!(URL), &json!(BODY)));

    // The same version is not sent again, so its new item goes unseen.
    items.push(("https://daily.example/rain", "Rain due"));
    serve_feed(&site, "1", &items);
    assert_eq!(poll(&app, &url).await["articles_added"], 1);

    app.delete(&format!("/articles/{}", app.column("/articles", "id").await[0].as_str().unwrap()))
        .await
        .expect(204);
    serve_feed(&site, "2", &items);
    let feed = poll(&app, &url).await;
    assert_eq!(app.column("/articles", "title").await, ["Rain due", "Tram derails"]);

    assert_eq!(app.column("/feeds", "url").await, [url]);
    let path = format!("/feeds/{}", feed["id"].as_str().unwrap());
    app.delete(&path).await.expect(204);
    app.get(&path).await.problem(404, "unknown_feed");
}

#[tokio::test]
async fn failing_feed_shows_its_error_and_backs_off() {
    let (site, app) = (Site::start().await, TestApp::with_options(&[Site::ALLOWED]).await);
    let url = site.serve("/rss", |_| "<html>We have moved</html>");
    let feed = poll(&app, &url).await;
    assert!(feed["last_error"].as_str().unwrap().contains("web page"), "{feed}");
    assert_eq!(minutes_to_next_poll(&feed), 15);

    app.database.as_ref().unwrap().execute("UPDATE jobs SET due_at = now()").await;
    let is_later = |list: &Value| minutes_to_next_poll(&list["items"][0]) > 1;
    assert_eq!(minutes_to_next_poll(&app.wait_for("/feeds", is_later).await["items"][0]), 30);

    serve_feed(&site, "1", &[]);
    assert_eq!(poll(&app, &url).await["last_error"], Value::Null);
    app.post("/feeds", json!({"url": url, "interval_minutes": 0})).await.problem(400, "invalid_field");
}

#[tokio::test]
async fn sites_address_finds_its_feed_and_a_teaser_its_page() {
    let (site, app) = (Site::start().await, TestApp::with_options(&[Site::ALLOWED]).await);
    let page =
        site.serve("/tram", |_| axum::response::Html(format!("<html><title>Page's own</title><p>{BODY}")));
    let feed = format!(
        "<rss xmlns:dc='http://purl.org/dc/elements/1.1/'><channel><item><link>{page}</link><title>Tram derails</title>\
         <category>City</category><dc:creator>Ada Reed</dc:creator><description>In short…</description></item>\
         <item><title>An <b>odd one</title></item></channel></rss>"
    );
    let feed = site.serve("/news.xml", move |_| feed.clone());
    let home = site.serve("/", |_| {
        axum::response::Html("<html><link rel=alternate type=application/rss+xml href=news.xml>")
    });
    let subscription = poll(&app, &home).await;
    assert_eq!(
        (&subscription["url"], &subscription["articles_added"]),
        (&json!(feed), &json!(1)),
        "{subscription}"
    );
    let path = format!("/articles/{}", app.column("/articles", "id").await[0].as_str().unwrap());
    let article = app.wait_for(&path, |article| article["body"] == BODY).await;
    assert_eq!(
        [&article["title"], &article["section"], &article["byline"]],
        ["Tram derails", "City", "Ada Reed"]
    );
    assert!(poll(&app, &page).await["last_error"].as_str().unwrap().contains("announces no feed"));
}

#[tokio::test]
async fn a_teasers_page_that_fails_is_among_the_failed_fetches() {
    let (site, app) = (Site::start().await, TestApp::with_options(&[Site::ALLOWED]).await);
    let page = site.serve("/gone", |_| axum::http::StatusCode::GONE);
    let item = format!(
        "<item><link>{page}</link><title>Tram derails</title><description>In short…</description></item>"
    );
    app.post_bytes("/articles/batch", format!("<rss><channel>{item}</channel></rss>")).await.ok();
    app.wait_for("/fetches", |counts| counts["pages_failed"] == 1).await;
}
