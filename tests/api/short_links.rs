use serde_json::{Value, json};

use crate::app::story::{TITLE, URL, article, link, tweet};
use crate::app::{Site, TestApp};

async fn unresolved(app: &TestApp) -> Value {
    app.get("/articles/tram/popularity").await.ok()["unresolved_links"].clone()
}

#[tokio::test]
async fn table_of_short_links_corrects_the_counts_through_chains() {
    let app = TestApp::new().await;
    app.load(&[article()], &[]).await;
    let tweets = json!([
        tweet("1", "http://bit.ly/a"),
        tweet("2", "see https://t.co/b"),
        tweet("3", "ow.ly/c"),
        link("4")
    ]);
    assert_eq!(app.post("/tweets", tweets.clone()).await.ok()["unresolved_links"], 3);
    assert_eq!((app.counted("tram").await.as_str(), unresolved(&app).await), ("4 |", json!(3)));

    app.post_bytes(
        "/short-links",
        "short,long\nt.co/b,bit.ly/a\nloop.example/a,loop.example/b\nloop.example/b,loop.example/a",
    )
    .await
    .ok();
    let table = format!("Short URL;Long URL\nhttps://bit.ly/a;{URL}\nbit.ly/x;mailto:desk");
    let report = app.post_bytes("/short-links", table.clone()).await.ok();
    assert_eq!((&report["inserted"], &report["errors"][0]["line"]), (&json!(1), &json!(3)));
    assert_eq!((app.counted("tram").await.as_str(), unresolved(&app).await), ("1 2 4 |", json!(1)));
    assert_eq!(app.post("/tweets", tweets).await.ok()["unresolved_links"], 1);

    let listed = app.get("/short-links?format=csv").await.text;
    assert_eq!(app.post_bytes("/short-links", listed).await.ok()["duplicates"], 2);
    let moved =
        app.post("/short-links", json!({"short": "bit.ly/a", "long": "https://other.example"})).await.ok();
    assert_eq!(moved["updated"], 1);
    assert!(!app.kinds("tram").await.contains_key("1"));
}

#[tokio::test]
async fn servers_follow_each_short_link_once_and_a_few_at_a_time() {
    let (first, second, site) = (Site::start().await, Site::start().await, Site::start().await);
    let shorteners = format!("--shorteners={},{}", first.host, second.host);
    let app = TestApp::with_options(&[Site::ALLOWED, &shorteners]).await;
    let inner = second.redirect("/inner", &site.url("/tram"));
    let mut tweets =
        Vec::from_iter((0..10).map(|id| tweet(&id.to_string(), &first.redirect(&format!("/{id}"), &inner))));
    tweets.extend([tweet("dead", &first.url("/dead")), tweet("plain", &site.url("/plain"))]);
    app.load(&[json!({"id": "tram", "url": site.url("/tram"), "title": TITLE})], &tweets).await;
    assert_eq!((unresolved(&app).await, first.calls().len()), (json!(11), 0));

    let options = [Site::ALLOWED, &shorteners, "--resolve-links"];
    let _resolvers = tokio::join!(app.beside(&options), app.beside(&options));
    app.wait_for("/fetches", |counts| counts["links_failed"] == 1 && counts["links_waiting"] == 0).await;
    assert_eq!((app.kinds("tram").await.len(), unresolved(&app).await), (10, json!(1)));
    assert_eq!((first.calls().len(), second.calls().len(), site.calls().len()), (11, 1, 0));
    assert!(first.most_calls_at_once() <= 4);
}

#[tokio::test]
async fn addresses_that_older_rules_kept_apart_are_joined_at_the_start() {
    let mut app = TestApp::new().await;
    let given = format!("{URL}?feature=share");
    app.load(&[json!({"id": "tram", "url": given})], &[tweet("1", URL), tweet("2", "https://bit.ly/x")])
        .await;
    app.post("/short-links", json!([{"short": "bit.ly/x", "long": given}])).await.ok();
    app.execute(
        "UPDATE catalog_head SET link_rules = 1; UPDATE article_links SET link = 7; TRUNCATE matches, counts;
         UPDATE short_links SET long = 7, long_url = long_url || '?feature=share'",
    )
    .await;
    app.restart().await;
    app.settle().await;
    assert_eq!(app.get("/articles/tram/popularity").await.ok()["linked"], 2);
}
