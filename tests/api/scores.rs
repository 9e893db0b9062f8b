use serde_json::json;

use crate::app::TestApp;
use crate::app::story::{TITLE, URL, article};

#[tokio::test]
async fn an_article_can_be_scored_at_once_by_id_or_address() {
    // With no worker, nothing has been fitted in the background.
    let app = TestApp::with_options(&["--role", "api"]).await;
    app.post("/articles", article()).await.expect(201);
    let texts = ["A tram derailed on the Larkspur viaduct tonight", "Lentil soup again for supper"];
    let reply = app
        .post("/score", json!({"article": format!("{URL}/amp"), "texts": texts, "explain": true}))
        .await
        .ok();
    assert_eq!(
        (&reply["article"], &reply["matcher"], &reply["threshold"]),
        (&json!("tram"), &json!("default"), &json!(0.5))
    );
    assert_eq!((&reply["scores"][0]["relevant"], &reply["scores"][1]["score"]), (&json!(true), &json!(0.0)));
    assert!(
        reply["scores"][0]["terms"].as_array().unwrap().iter().any(|term| term["word"] == "Larkspur"),
        "{reply}"
    );
    let one = app.get(&format!("/score?article=tram&text={}&threshold=1", texts[0])).await.ok();
    assert_eq!(
        one["scores"],
        json!([{"score": reply["scores"][0]["score"], "own": reply["scores"][0]["own"], "relevant": false}])
    );
}

#[tokio::test]
async fn the_next_score_follows_an_update() {
    let app = TestApp::new().await;
    app.load(&[article()], &[]).await;
    let relevant = async || {
        app.post("/score", json!({"article": "tram", "texts": [TITLE]})).await.ok()["scores"][0]["relevant"]
            .clone()
    };
    assert_eq!(relevant().await, true);
    app.post("/articles", json!({"id": "tram", "title": "Bakers fear a vanilla shortage", "body": ""}))
        .await
        .ok();
    assert_eq!(relevant().await, false);
}

#[tokio::test]
async fn a_no_that_is_not_a_finding_says_so() {
    let app = TestApp::new().await;
    app.load(&[article()], &[]).await;
    let texts = ["wow", "Gece tramvayı viyadükte raydan çıktı, seferler durduruldu"];
    let scores = app.post("/score", json!({"article": "tram", "texts": texts})).await.ok()["scores"].clone();
    assert_eq!((&scores[0]["caveat"], &scores[1]["caveat"]), (&json!("too_short"), &json!("other_language")));
}

#[tokio::test]
async fn analyze_gives_every_word_and_drops_stopwords_from_the_terms() {
    let app = TestApp::new().await;
    let reply = app.post("/analyze", json!({"texts": ["The trams", "Köprü ve yollar açıldı"]})).await.ok();
    let (english, turkish) = (&reply["results"][0], &reply["results"][1]);
    assert_eq!(
        (&english["tokens"][0]["term"], &english["tokens"][1]["term"]),
        (&json!(null), &json!("tram"))
    );
    assert_eq!((&turkish["language"], &turkish["tokens"][0]["term"]), (&json!("tr"), &json!("kopru")));
}
