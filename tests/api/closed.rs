//! Articles whose windows the tweets have passed. Workers keep them out of memory, and their counts stay right.

use serde_json::{Value, json};

use crate::app::TestApp;
use crate::app::story::{TITLE, URL, article, chat, link, on, retweet, talk, tweet, with};

const CLOSED: &str = "SELECT count(closed) FROM fits";

/// Enough of them that a few more refit nothing.
async fn closed_with(tweets: &[Value]) -> TestApp {
    let mut app = TestApp::new().await;
    let crowd = (0..100).flat_map(|id| [link(&format!("crowd{id}")), chat(&format!("soup{id}"))]);
    app.load(&[article()], &Vec::from_iter(crowd.chain(tweets.iter().cloned()))).await;
    assert_eq!(app.number(CLOSED).await, 0);
    app.load(&[], &[on(25, chat("later"))]).await;
    assert_eq!(app.number(CLOSED).await, 1);
    app.restart().await;
    app
}

#[tokio::test]
async fn each_way_in_which_a_late_tweet_can_count_still_counts() {
    let mut app = closed_with(&[talk("old")]).await;
    app.load(&[], &[on(28, retweet("orphan", "unseen"))]).await;
    for (late, id, kind) in [
        (on(28, link("link")), "link", "linked"),
        (talk("in-window"), "in-window", "related"),
        (on(28, retweet("echo", "old")), "echo", "related"),
        (json!({"id": "undated", "text": TITLE}), "undated", "related"),
        (talk("unseen"), "orphan", "related"),
        (with(on(28, link("link")), json!({"text": format!("Edited {URL}")})), "link", "linked"),
    ] {
        app.load(&[], &[late]).await;
        assert_eq!(app.kinds("tram").await.get(id).map(String::as_str), Some(kind), "{id}");
        app.restart().await;
    }
    app.delete("/tweets/old").await.expect(204);
    assert_eq!(app.kinds("tram").await.len(), 105);
}

#[tokio::test]
async fn a_deleted_tweets_words_leave_a_closed_model() {
    let sharing = |id, words| tweet(id, &format!("{words} {URL}"));
    let app =
        closed_with(&[sharing("a", "Zanzibar jinx strikes"), sharing("b", "That zanzibar curse, honestly")])
            .await;
    let score = async || {
        app.get("/score?article=tram&text=zanzibar").await.ok()["scores"][0]["score"].as_f64().unwrap()
    };
    assert!(score().await > 0.0);
    app.post("/deletions", json!({"ids": ["a", "b"]})).await.ok();
    app.settle().await;
    assert_eq!(score().await, 0.0);
}

#[tokio::test]
async fn many_late_tweets_refit_it_and_it_closes_again() {
    let app = closed_with(&[]).await;
    let written = "SELECT written FROM fits";
    let before = app.number(written).await;
    app.load(&[], &[on(26, chat("elsewhere"))]).await;
    assert_eq!(app.number(written).await, before);
    app.load(&[], &Vec::from_iter((0..50).map(|id| chat(&format!("late{id}"))))).await;
    assert!(app.number(written).await > before);
    assert_eq!(app.number(CLOSED).await, 1);

    // These are of the weeks before its window.
    let before = app.number(written).await;
    app.load(&[], &[on(2, chat("earlier"))]).await;
    assert!(app.number(written).await > before);
}
