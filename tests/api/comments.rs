use serde_json::{Value, json};

use crate::app::TestApp;
use crate::app::story::{TITLE, URL, article, tweet, with};

pub const REACTION: &str = "Somebody must have known about this";
pub const ELSEWHERE: &str = "Lentil soup with cumin, garlic and smoked paprika is my favourite winter supper";

pub async fn comment(app: &TestApp, text: &str) -> Value {
    let request = json!({"article": "tram", "texts": [text], "context": "comment", "explain": true});
    app.post("/score", request).await.ok()["scores"][0].take()
}

#[tokio::test]
async fn a_comment_need_not_name_its_subject_but_must_not_have_another() {
    let app = TestApp::new().await;
    app.load(&[article()], &[]).await;
    let as_post = app.post("/score", json!({"article": "tram", "texts": [REACTION]})).await.ok();
    assert_eq!(as_post["scores"][0]["relevant"], false);
    let accepted = comment(&app, REACTION).await;
    assert_eq!(
        (&accepted["relevant"], &accepted["explanation"]["parent"]["score"]),
        (&json!(true), &accepted["score"])
    );
    assert_eq!(comment(&app, ELSEWHERE).await["relevant"], false);
    let by_get = app.get(&format!("/score?article=tram&context=comment&text={REACTION}")).await.ok();
    assert_eq!(by_get["scores"][0]["score"], accepted["score"]);
    let stored = json!({"article": "tram", "tweets": [], "context": "comment"});
    assert!(app.post("/score", stored).await.problem(400, "invalid_field").contains("context"));
}

#[tokio::test]
async fn the_headline_around_a_foreign_link_is_flagged() {
    let app = TestApp::new().await;
    app.load(&[article()], &[]).await;
    let spam = comment(&app, &format!("{TITLE} - read more https://prizes.example/win")).await;
    assert_eq!((&spam["flag"], &spam["relevant"]), (&json!("headline_spam"), &json!(false)));
    for text in [
        format!("{TITLE} {URL}"),
        "The inspectors warned of that rail in May: https://audit.example/report".into(),
    ] {
        let honest = comment(&app, &text).await;
        assert_eq!((&honest["flag"], &honest["relevant"]), (&Value::Null, &json!(true)), "{text}");
    }
}

#[tokio::test]
async fn a_reply_to_a_linking_post_counts_as_a_comment_does() {
    let app = TestApp::new().await;
    let reply = |id, text, to: &str| with(tweet(id, text), json!({"reply_to": to}));
    let parents = [tweet("link", URL), tweet("chat", "What a day")];
    app.load(&[article()], &parents).await;
    app.load(
        &[],
        &[reply("on", REACTION, "link"), reply("off", ELSEWHERE, "link"), reply("stray", REACTION, "chat")],
    )
    .await;
    assert_eq!(app.column("/articles/tram/tweets?kind=related", "id").await, [json!("on")]);
}
