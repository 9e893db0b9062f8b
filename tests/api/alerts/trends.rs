use serde_json::{Value, json};

use super::{ALLOW_LOOPBACK, Hook, minutes_ago};
use crate::app::TestApp;
use crate::app::story::{TITLE, URL, tweet};

const SINKHOLE: &str = "Sinkhole swallows Marlowe Quay";

fn burst(name: &str, text: &str, authors: std::ops::Range<u32>) -> Vec<Value> {
    authors.map(|number| minutes_ago(10, tweet(&format!("{name}{number}"), text))).collect()
}

#[tokio::test]
async fn an_uncovered_trend_fires_once_and_its_words_go_with_its_tweets() {
    let app = TestApp::with_options(ALLOW_LOOPBACK).await;
    let _other = app.beside(ALLOW_LOOPBACK).await;
    let hook = Hook::on(&app, json!({"condition": "trend", "threshold": 12})).await;
    let covered = burst("t", &format!("{TITLE} {URL}"), 0..20);
    app.load(&[json!({"url": URL, "title": TITLE})], &[covered, burst("s", SINKHOLE, 0..11)].concat()).await;
    assert_eq!(hook.messages(&app).await.len(), 0);
    app.load(&[], &burst("s", SINKHOLE, 11..12)).await;
    Hook::checked(&app).await;
    app.load(&[], &burst("s", &format!("#QuayCollapse {SINKHOLE}"), 12..40)).await;
    let [message] = hook.messages(&app).await.try_into().unwrap();
    assert_eq!((&message["type"], &message["data"]["value"]), (&json!("trend.uncovered"), &json!(12)));
    assert!(message["text"].as_str().unwrap().contains(SINKHOLE), "{message}");
    assert!(app.get(&hook.path("/deliveries")).await.text.contains("Marlowe"));

    for number in 0..40 {
        app.delete(&format!("/tweets/s{number}")).await.expect(204);
    }
    let rows = "SELECT concat((SELECT json_agg(deliveries) FROM deliveries), (SELECT json_agg(crossings) FROM crossings))";
    let mut connection = app.database.as_ref().unwrap().connect().await;
    let stored: String = sqlx::query_scalar(rows).fetch_one(&mut connection).await.unwrap();
    for left in [stored, app.get(&hook.path("/deliveries")).await.text] {
        assert!(left.contains("msg_") && !left.to_lowercase().contains("marlow"), "{left}");
    }
}
