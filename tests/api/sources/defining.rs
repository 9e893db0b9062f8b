use serde_json::json;

use super::bluesky::Jetstream;
use super::{following, wait_for_tweets};
use crate::app::story::{BODY, TITLE, URL};
use crate::app::{Site, TestApp};

#[tokio::test]
async fn one_command_follows_a_feed_and_a_stream() {
    let (jetstream, site) = (Jetstream::start(false).await, Site::start().await);
    let item =
        format!("<item><link>{URL}</link><title>{TITLE}</title><description>{BODY}</description></item>");
    let feed = site.serve("/rss", move |_| format!("<rss version=\"2.0\"><channel>{item}</channel></rss>"));
    let mut app =
        TestApp::with_options(&[Site::ALLOWED, "--follow", &jetstream.stream.url(""), "--feed", &feed]).await;
    jetstream
        .stream
        .accept()
        .await
        .send([jetstream.create(1, "ada", "link"), jetstream.create(2, "bo", "talk")]);
    app.wait_for("/popularity", |list| list["items"][0]["total"] == 2).await;
    app.restart().await;
    assert_eq!([app.items("/sources").await.len(), app.items("/feeds").await.len()], [1, 1]);
}

#[tokio::test]
async fn a_paused_source_goes_on_from_its_cursor_and_a_deleted_one_leaves_its_posts() {
    let jetstream = Jetstream::start(true).await;
    let mut app = following(jetstream.source()).await;
    let mut listener = jetstream.stream.accept().await;
    listener.send([jetstream.create(7, "ada", "link")]);
    wait_for_tweets(&app, 1).await;
    assert_eq!(app.post("/sources", jetstream.source()).await.expect(200)["id"], "1");
    assert_eq!(app.patch("/sources/1", json!({"enabled": false})).await.ok()["state"], "paused");
    app.patch("/sources/1", json!({"enabled": true})).await.ok();
    assert_eq!(jetstream.stream.accept().await.parameters()["cursor"], "7");
    assert_eq!(app.delete("/sources/1").await.status, 204);
    app.get("/sources/1").await.problem(404, "unknown_source");
    assert_eq!(app.get("/status").await.ok()["tweets"], 1);
    app.key = Some(app.make_key("write"));

    app.restart().await;
    assert_eq!(app.get("/sources").await.status, 403);
}

#[tokio::test]
async fn a_bad_source_is_refused_with_its_cause() {
    let (app, site) = (TestApp::new().await, Site::start().await);
    for (source, code, cause) in [
        (json!({"kind": "mastodon"}), "invalid_field", "name the instance"),
        (json!({"kind": "mastodon", "url": site.url("/")}), "invalid_url", "127.0.0.1"),
        (
            json!({"kind": "mastodon", "url": "http://social.example", "token": "t"}),
            "invalid_field",
            "only over https",
        ),
        (
            json!({"kind": "mastodon", "url": "social.example", "hashtags": ["../x"]}),
            "invalid_field",
            "single words",
        ),
        (json!({"kind": "x", "url": "x.example", "token": "t"}), "invalid_field", "monthly_posts"),
        (
            json!({"kind": "bluesky", "url": "jetstream.example", "token": "t"}),
            "invalid_field",
            "has no `token`",
        ),
    ] {
        let detail = app.post("/sources", source).await.problem(400, code);
        assert!(detail.contains(cause), "{detail}");
    }
    assert!(app.items("/sources").await.is_empty() && site.calls().is_empty());
}

#[tokio::test]
async fn a_token_does_not_follow_its_source_to_another_address() {
    let app = TestApp::new().await;
    let source = json!({"kind": "mastodon", "url": "social.example/@ada", "token": "very-secret"});
    assert_eq!(app.post("/sources", source).await.expect(201)["url"], "https://social.example/");
    assert_eq!(app.patch("/sources/1", json!({"url": "social.example"})).await.ok()["has_token"], true);
    assert_eq!(app.patch("/sources/1", json!({"url": "other.example"})).await.ok()["has_token"], false);
}

#[tokio::test]
async fn a_proxy_carries_public_names_and_no_internal_ones() {
    let proxy = Site::start().await;
    proxy.serve("/api/v1/timelines/public", |request| {
        assert_eq!(request.uri().host(), Some("social.example"));
        "[]"
    });
    let app = TestApp::with_options(&["--proxy", &proxy.url("")]).await;
    app.post("/sources", json!({"kind": "mastodon", "url": "http://intranet"})).await.expect(201);
    app.wait_for("/sources/1", |source| source["state"] == "retrying").await;
    assert!(proxy.calls().is_empty());
    app.post("/sources", json!({"kind": "mastodon", "url": "http://social.example"})).await.expect(201);
    app.wait_for("/sources/2", |source| source["state"] == "live").await;
}
