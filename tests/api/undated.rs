//! Tweets and articles that come without a time.

use serde_json::{Value, json};

use crate::app::TestApp;
use crate::app::story::{TITLE, URL, article, day, link, talk, with};

/// Of 10 May 2014.
const OLD_ID: u64 = 465_100_000_000_000_000;

fn on(number: u32, tweet: Value) -> Value {
    with(tweet, json!({"created_at": day(number)}))
}

#[tokio::test]
async fn a_tweet_is_dated_by_its_id_if_the_record_shows_that_it_is_twitters() {
    let app = TestApp::new().await;
    app.load(&[article()], &[]).await;
    let tweets = json!([
        {"id": OLD_ID, "text": TITLE, "platform": "x"},
        {"tweet_id": OLD_ID + 1, "text": TITLE},
        {"id": OLD_ID + 2, "text": format!("{TITLE} https://t.co/abc")},
        {"id": (OLD_ID + 3).to_string(), "text": TITLE, "edit_history_tweet_ids": []},
        {"id": OLD_ID + 4, "text": TITLE},
        {"id": 5, "text": TITLE, "platform": "twitter"},
    ]);
    assert_eq!(app.post("/tweets", tweets).await.ok()["undated"], 2);
    assert_eq!(app.counted("tram").await, format!("| {} 5", OLD_ID + 4));
    assert_eq!(app.get("/articles/tram/popularity").await.ok()["undated"], 2);
    assert_eq!(app.get(&format!("/tweets/{OLD_ID}")).await.ok()["created_at"], "2014-05-10T12:04:15.797Z");
}

#[tokio::test]
async fn an_undated_article_takes_its_window_from_its_address() {
    let app = TestApp::new().await;
    let undated = json!({"id": "tram", "url": "https://daily.example/2025/03/10/tram", "title": TITLE});
    app.load(&[undated], &[on(1, talk("before")), on(11, talk("during")), on(25, talk("after"))]).await;
    assert_eq!(app.counted("tram").await, "| during");
}

#[tokio::test]
async fn an_undated_article_takes_its_window_from_its_first_linking_tweets() {
    let app = TestApp::new().await;
    let undated = json!({"id": "tram", "url": URL, "title": TITLE});
    app.load(&[undated], &[on(2, talk("early")), on(11, talk("middle")), on(25, talk("late"))]).await;
    assert_eq!(app.counted("tram").await, "| early late middle");
    app.load(&[], &[on(24, link("1"))]).await;
    assert_eq!(app.counted("tram").await, "1 | late");

    let stray = with(link("7"), json!({"created_at": "1971-01-01T00:00:00Z"}));
    app.load(&[], &[&["2", "3", "4", "5", "6"].map(|id| on(10, link(id)))[..], &[stray]].concat()).await;
    assert_eq!(app.counted("tram").await, "1 2 3 4 5 6 7 | middle");
    for path in ["/articles/tram", "/articles/tram/popularity"] {
        assert_eq!(app.get(path).await.ok()["window"], json!({"from": day(9), "to": day(17)}));
    }
}
