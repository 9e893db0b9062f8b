use axum::http::StatusCode;
use axum::response::{Html, IntoResponse, Redirect};
use serde_json::{Value, json};

use crate::app::story::{BODY, TITLE, talk, tweet};
use crate::app::{Site, TestApp, open_folder};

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

#[tokio::test]
async fn page_is_reached_through_https_a_cookie_and_a_forwarding_page() {
    let (site, folder) = (Site::start().await, open_folder());
    let (port, trust) = site.secure(folder.path()).await;
    let secure = move |path: &str| format!("https://127.0.0.1:{port}{path}");
    let stub =
        Html("<meta http-equiv=Refresh content=\"0; URL='/city/tram'\"><title>Moved</title><p>One moment");
    site.serve("/stub", move |_| stub);
    let page = format!("<html><title>Çığ düştü</title><p>{BODY}");
    let page = encoding_rs::WINDOWS_1254.encode(&page).0.into_owned();
    site.serve("/city/tram", move |request| match request.headers().get("cookie") {
        Some(cookie) if cookie == "seen=1" => {
            ([("content-type", "text/html; charset=iso-8859-9")], page.clone()).into_response()
        }
        _ => ([("set-cookie", "seen=1; Secure")], Redirect::to("/city/tram")).into_response(),
    });
    let article = json!({"id": "tram", "url": site.redirect("/old", &secure("/stub"))});

    let (app, wary) = (
        TestApp::with_options(&[Site::ALLOWED, &trust]).await,
        TestApp::with_options(&[Site::ALLOWED]).await,
    );
    for app in [&app, &wary] {
        app.post("/articles", article.clone()).await.expect(201);
    }
    let read = tried(&app, "tram").await;
    assert_eq!(
        (&read["title"], &read["body"], &read["aliases"]),
        (&json!("Çığ düştü"), &json!(BODY), &json!([secure("/city/tram")])),
        "{read}"
    );
    assert!(tried(&wary, "tram").await["text_problem"].as_str().unwrap().contains("certificate"));
}

#[tokio::test]
async fn page_is_fetched_on_request_and_never_replaces_a_text() {
    let (site, app) = (Site::start().await, TestApp::with_options(&[Site::ALLOWED]).await);
    app.load(
        &[
            json!({"id": "tram", "url": site.url("/tram")}),
            json!({"id": "own", "url": site.url("/own"), "title": "Ours"}),
        ],
        &[],
    )
    .await;
    assert_eq!(tried(&app, "tram").await["text_state"], "missing");
    for (id, title) in [("tram", TITLE), ("own", "Ours")] {
        serve_page(&site, &format!("/{id}"), TITLE, BODY);
        app.post(&format!("/articles/{id}/fetch"), Value::Null).await.expect(202);
        assert_eq!(
            app.wait_for(&format!("/articles/{id}"), |article| article["body"] == BODY).await["title"],
            title
        );
        app.post(&format!("/articles/{id}/fetch"), Value::Null).await.problem(409, "article_conflict");
    }
}

#[tokio::test]
async fn shared_link_is_given_as_its_site_serves_it() {
    let (site, app) = (Site::start().await, TestApp::with_options(&[Site::ALLOWED]).await);
    let served = serve_page(&site, "/city/tram/", TITLE, BODY);
    app.load(&[], &[tweet("1", &format!("https://l.threads.com/?u={served}%3Futm_id%3D3"))]).await;
    let shared = app.column("/links", "shared_as").await;
    assert_eq!(shared, [served]);
    app.post("/articles", json!({"id": "tram", "url": shared[0]})).await.expect(201);
    assert_eq!(tried(&app, "tram").await["title"], TITLE);
}

#[tokio::test]
async fn site_is_left_alone_until_the_date_that_it_names() {
    let (site, app) = (Site::start().await, TestApp::with_options(&[Site::ALLOWED]).await);
    let until =
        (chrono::Utc::now() + chrono::TimeDelta::hours(2)).format("%a, %d %b %Y %H:%M:%S GMT").to_string();
    let url = site.serve("/tram", move |_| (StatusCode::TOO_MANY_REQUESTS, [("retry-after", until.clone())]));
    app.load(&[json!({"id": "tram", "url": url})], &[]).await;
    tried(&app, "tram").await;
    for _ in 0..600 {
        if app.number("SELECT count(*) FROM lanes WHERE free_at > now() + interval '110 minutes'").await == 1
        {
            return;
        }
        tokio::time::sleep(std::time::Duration::from_millis(50)).await;
    }
    panic!("the site's host was not given its rest");
}
