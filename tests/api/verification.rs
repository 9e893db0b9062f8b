use serde_json::{Value, json};

use crate::app::TestApp;
use crate::app::story::{TITLE, URL, article, day, with};

const CLAIM: &str = "A night tram derails on Larkspur Viaduct and closes the Oakhaven line";

async fn result(app: &TestApp, request: Value) -> Value {
    app.post("/verify", request).await.ok()["results"][0].take()
}

#[tokio::test]
async fn a_claim_comes_with_its_article_and_the_sentence_that_matches() {
    let app = TestApp::new().await;
    app.post("/articles", article()).await.expect(201);
    let reply = app.post("/verify", json!({"texts": [CLAIM, "The crane in our garden", ""]})).await.ok();
    let [claim, near, empty] = &reply["results"].as_array().unwrap()[..] else { panic!("{reply}") };
    let expected = json!({"id": "tram", "title": TITLE, "url": URL, "domain": "daily.example", "published_at": day(10),
        "score": claim["articles"][0]["score"], "covers": true, "verdict": "covered", "differs": null, "used_encoder": false,
        "sentence": "A night tram derailed on Larkspur Viaduct on Tuesday."});
    assert_eq!(*claim, json!({"covered": true, "verdict": "covered", "articles": [expected]}));
    assert_eq!((&near["covered"], &near["articles"][0]["covers"]), (&json!(false), &json!(false)));
    assert_eq!(
        near["articles"][0]["sentence"],
        "The Oakhaven line stays closed while a crane lifts the tram."
    );
    assert_eq!(*empty, json!({"covered": false, "verdict": "not_covered", "articles": []}));
    assert_eq!(reply["encoder"], "off");
    assert_eq!(app.items(&format!("/verify?text={CLAIM}")).await, [expected]);
}

#[tokio::test]
async fn another_server_sees_articles_come_change_and_go_at_once() {
    let writer = TestApp::new().await;
    let reader = writer.beside(&["--role", "api"]).await;
    let closest =
        async || result(&reader, json!({"texts": [CLAIM], "limit": 1})).await["articles"][0]["id"].clone();
    assert_eq!(closest().await, Value::Null);
    writer.post("/articles", article()).await.expect(201);
    assert_eq!(closest().await, "tram");
    writer.post("/articles", json!({"id": "tram", "title": "Soup", "body": "Lentils."})).await.ok();
    assert_eq!(closest().await, Value::Null);
    writer.post("/articles", article()).await.ok();
    assert_eq!(closest().await, "tram");
    writer.delete("/articles/tram").await.expect(204);
    writer
        .post("/articles", json!({"id": "new", "url": "https://a.example/1", "title": "New tram"}))
        .await
        .expect(201);
    assert_eq!(closest().await, "new");
}

#[tokio::test]
async fn the_papers_modes_and_thresholds_can_be_chosen() {
    let app = TestApp::new().await;
    app.post("/articles", article()).await.expect(201);
    for (options, covered) in [
        (json!({"mode": "keywords"}), true),
        (json!({"mode": "hashtags"}), false),
        (json!({"mode": "both"}), true),
        (json!({"mode": "both", "threshold": 0.99}), false),
        (json!({"mode": "both", "headline_threshold": 0.99}), false),
    ] {
        assert_eq!(
            result(&app, with(json!({"texts": [CLAIM]}), options.clone())).await["covered"],
            covered,
            "{options}"
        );
    }
    for (field, value) in [
        ("limit", json!(0)),
        ("threshold", json!(2)),
        ("headline_threshold", json!(0.2)),
        ("mode", json!("x")),
    ] {
        let detail =
            app.post("/verify", json!({"texts": [], field: value})).await.problem(400, "invalid_field");
        assert!(detail.contains(field), "{detail}");
    }
    app.post("/verify", json!({"texts": vec!["a"; 1001]})).await.problem(413, "too_many_items");
}

#[tokio::test]
async fn a_pasted_address_finds_its_article_and_another_place_is_a_near_miss() {
    let app = TestApp::new().await;
    app.post("/articles", article()).await.expect(201);
    for text in [format!("{URL}?utm_source=x"), format!("Is this true? {URL}")] {
        let found = result(&app, json!({"texts": [text], "mode": "keywords"})).await;
        assert_eq!((&found["verdict"], &found["articles"][0]["id"]), (&json!("covered"), &json!("tram")));
    }
    assert_eq!(result(&app, json!({"texts": ["https://daily.example/other"]})).await["covered"], false);
    assert_eq!(
        result(&app, json!({"texts": [format!("A bus burned in Thornbury {URL}")]})).await["verdict"],
        "not_covered"
    );
    let claim =
        "A night tram derailed on Thornbury Viaduct, and the line stays closed while a crane lifts it";
    let near = result(&app, json!({"texts": [claim]})).await;
    assert_eq!((&near["covered"], &near["verdict"]), (&json!(false), &json!("near_miss")), "{near}");
    assert_eq!(near["articles"][0]["differs"]["names"], json!(["Thornbury"]));
}
