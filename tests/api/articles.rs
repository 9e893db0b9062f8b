use serde_json::json;

use crate::app::TestApp;
use crate::app::story::{BODY, TITLE, URL, article, day, link};

#[tokio::test]
async fn an_update_keeps_the_id_and_the_fields_left_out_and_the_old_address() {
    let app = TestApp::new().await;
    let made = app.post("/articles", article()).await.expect(201);
    assert_eq!((&made["language"], &made["domain"]), (&json!("en"), &json!("daily.example")));
    assert_eq!(made["window"], json!({"from": day(9), "to": day(17)}));

    let moved = app.post("/articles", json!({"id": "tram", "url": "https://daily.example/live"})).await.ok();
    assert_eq!((&moved["body"], &moved["aliases"]), (&json!(BODY), &json!([URL])));
    let by_old_address =
        json!({"id": "other", "url": format!("{URL}?utm_source=feed"), "title": "Tram back on its rails"});
    assert_eq!(app.post("/articles", by_old_address).await.ok()["id"], "tram");
    let stored = app.get("/articles/tram").await.ok();
    assert_eq!((&stored["title"], &stored["updated_at"]), (&json!("Tram back on its rails"), &json!(null)));
    assert_eq!(stored["aliases"], json!(["https://daily.example/live"]));
}

#[tokio::test]
async fn an_id_and_an_address_of_two_articles_conflict() {
    let app = TestApp::new().await;
    app.load(&[article(), json!({"id": 7, "url": "https://daily.example/7", "title": "Seven"})], &[]).await;
    assert!(
        app.post("/articles", json!({"id": "7", "url": URL}))
            .await
            .problem(409, "article_conflict")
            .contains("`tram`")
    );
    app.post("/articles", json!({"id": "7", "aliases": [URL]})).await.problem(409, "article_conflict");
    assert_eq!(app.get("/articles/7").await.ok()["url"], "https://daily.example/7");
}

#[tokio::test]
async fn a_batch_reports_each_record_and_changes_nothing_the_second_time() {
    let app = TestApp::new().await;
    let lines = [
        article(),
        json!({"url": "ftp://daily.example/x"}),
        json!({"url": "daily.example/b", "title": "B", "extra": 1}),
        json!({"id": "no-url"}),
    ];
    let file = lines.map(|line| line.to_string()).join("\n");
    let first = app.post_bytes("/articles/batch", file.clone()).await.ok();
    assert_eq!(
        (&first["received"], &first["inserted"], &first["rejected"]),
        (&json!(4), &json!(2), &json!(2))
    );
    assert_eq!((&first["errors"][0]["line"], &first["errors"][1]["line"]), (&json!(2), &json!(4)));
    assert_eq!(app.post_bytes("/articles/batch", file).await.ok()["duplicates"], 2);
    assert_eq!(app.column("/articles", "url").await, ["https://daily.example/b", URL]);
}

#[tokio::test]
async fn an_article_without_text_counts_its_links_and_says_why_related_is_null() {
    let app = TestApp::new().await;
    let made = app.post("/articles?fetch=false", json!({"id": "tram", "url": URL})).await.expect(201);
    assert_eq!(made["text_state"], "missing");
    app.load(&[], &[link("a")]).await;
    let popularity = app.get("/articles/tram/popularity").await.ok();
    assert_eq!((&popularity["linked"], &popularity["related"]), (&json!(1), &json!(null)));
    assert_eq!(app.column("/popularity", "related").await, [json!(null)]);
    app.post("/score", json!({"article": "tram", "texts": [TITLE]}))
        .await
        .problem(422, "too_little_to_train");
}

#[tokio::test]
async fn a_deleted_article_leaves_nothing_to_the_next_one_with_its_id() {
    let app = TestApp::new().await;
    app.load(&[article()], &[link("a")]).await;
    app.delete("/articles/tram").await.expect(204);
    app.get("/score?article=tram&text=x").await.problem(404, "unknown_article");
    app.load(&[json!({"id": "tram", "url": "https://daily.example/new", "title": "New trams ordered"})], &[])
        .await;
    assert_eq!(app.counted("tram").await, "|");
    assert_eq!(app.get("/status").await.ok()["articles"], 1);
}

#[tokio::test]
async fn articles_are_filtered_by_outlet_date_and_title() {
    let app = TestApp::new().await;
    let others = [
        json!({"id": "sub", "url": "https://spor.daily.example/1", "title": "IŞIK söndü", "published_at": day(20)}),
        json!({"id": "lookalike", "url": "https://mydaily.example/1", "title": "100% sure"}),
    ];
    app.load(&[&[article()][..], &others].concat(), &[]).await;
    assert_eq!(app.column("/articles?domain=www.daily.example", "id").await, ["sub", "tram"]);
    assert_eq!(app.column("/articles?published_from=2025-03-11", "id").await, ["sub"]);
    assert_eq!(app.column("/articles?q=sondu+ışık", "id").await, ["sub"]);
    assert_eq!(app.column("/articles?q=%25", "id").await, ["lookalike"]);
}

#[tokio::test]
async fn a_date_alone_is_its_midnight_and_a_time_with_no_zone_is_refused_with_advice() {
    let app = TestApp::new().await;
    let dated = |at: &str| json!({"url": "https://a.example/1", "published_at": at, "window": {"to": at}});
    let article = app.post("/articles", dated("2024-05-14")).await.expect(201);
    assert_eq!([&article["published_at"], &article["window"]["to"]], ["2024-05-14T00:00:00Z"; 2]);
    let refusal = app.post("/articles", dated("2024-05-14T09:30")).await.problem(400, "invalid_field");
    assert!(refusal.contains("`published_at`: give a date such as"), "{refusal}");
}
