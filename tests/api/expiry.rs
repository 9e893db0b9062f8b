//! `--expire-after` removes text and authors, and leaves history.

use std::io::Read;

use chrono::{TimeDelta, Utc};
use flate2::read::GzDecoder;
use serde_json::{Value, json};

use crate::app::story::{URL, article, chat, link, retweet, talk, tweet, with};
use crate::app::{TestApp, open_folder, printed};

/// All that must outlast the tweets.
async fn history(app: &TestApp) -> Value {
    app.settle().await;
    let popularity = app.get("/articles/tram/popularity").await.ok();
    let topic = app.items("/topics").await.remove(0);
    let figures = ["linked", "related", "timeline", "by_type", "window", "tweets_in_window", "peak_per_hour"];
    json!([
        figures.map(|figure| &popularity[figure]),
        [&topic["articles"], &topic["tweets"], &topic["timeline"], &topic["authors"], &topic["interactions"]],
        app.column("/popularity", "total").await,
        app.column("/popularity?from=2025-03-11&to=2025-03-12", "total").await,
        app.items("/articles/tram/labels").await,
    ])
}

fn now(tweet: Value) -> Value {
    with(tweet, json!({"created_at": Utc::now()}))
}

#[tokio::test]
async fn totals_timelines_ranks_and_labels_outlast_expiry_a_rebuild_and_a_backup() {
    let mut app = TestApp::private().await;
    let old = [
        with(link("a"), json!({"author": "kim"})),
        with(link("b"), json!({"author": "kim"})),
        with(talk("c"), json!({"reply_to": "a"})),
        tweet("d", "My aunt from Zanzibar was aboard"),
        chat("e"),
    ];
    let other = json!({"id": "other", "url": "https://daily.example/other", "title": "Otters return"});
    app.load(
        &[article(), other],
        &[&old[..], &[now(retweet("late", "a")), json!({"id": "undated", "text": "x"})]].concat(),
    )
    .await;
    app.put("/articles/tram/labels/d", json!({"relevant": true})).await.ok();
    app.load(&[], &[with(old[3].clone(), json!({"likes": 1}))]).await;
    let before = history(&app).await;
    assert_eq!(before[2], json!([5, 0]));

    app.options = vec!["--expire-after=30days".into()];
    app.restart().await;
    app.wait_for("/status", |status| status["tweets"] == 2).await;
    assert_eq!(history(&app).await, before);
    let popularity = app.get("/articles/tram/popularity").await.ok();
    assert_eq!([&popularity["expired"], &popularity["authors"]], [4, 1]);
    assert_eq!(app.column("/articles/tram/tweets", "id").await, ["late"]);
    app.post("/rebuild", json!({})).await.expect(202);
    assert_eq!(history(&app).await, before);
    assert_eq!(app.post("/tweets", old[..4].into()).await.ok()["duplicates"], 4);

    let folder = open_folder();
    let (backup, mut tables) = (folder.path().join("backup.gz"), String::new());
    printed(app.command(&["backup"]).arg(&backup));
    GzDecoder::new(std::fs::File::open(&backup).unwrap()).read_to_string(&mut tables).unwrap();
    assert!(!tables.contains("Zanzibar"));
    app.process.terminate();
    (app.data_dir, app.options) = (open_folder(), Vec::new());
    printed(app.command(&["restore"]).arg(&backup));
    app.restart().await;
    app.post("/rebuild", json!({})).await.expect(202);
    assert_eq!(history(&app).await, before);

    assert_eq!(app.post("/tweets?restore=true", old[..2].into()).await.ok()["inserted"], 2);
    app.load(&[], &[now(link("new"))]).await;
    assert_eq!(app.column("/popularity", "total").await, [6, 0], "a tweet that returns counts once");
}

#[tokio::test]
async fn an_article_that_loses_the_start_of_its_window_keeps_its_count_and_goes_on_counting() {
    let mut app = TestApp::new().await;
    let ago = |days, tweet| with(tweet, json!({"created_at": Utc::now() - TimeDelta::days(days)}));
    // Only the linking tweets teach that these words belong to the story.
    let remarks =
        ["jinx strikes", "curse honestly", "luck again", "omen perhaps", "spell broken", "hex indeed"];
    let linking =
        remarks.map(|remark| ago(4, tweet(remark, &format!("zanzibar quokka marmalade {remark} {URL}"))));
    let recent = [ago(1, tweet("learnt", "zanzibar quokka marmalade tram")), ago(1, talk("plain"))];
    app.load(&[with(article(), json!({"published_at": null}))], &[&linking[..], &recent].concat()).await;
    let before = history(&app).await;
    assert_eq!(before[2], json!([8]));

    app.options = vec!["--expire-after=3days".into()];
    app.restart().await;
    app.wait_for("/status", |status| status["tweets"] == 2).await;
    app.post("/rebuild", json!({})).await.expect(202);
    assert_eq!(history(&app).await, before);

    app.load(&[], &[now(talk("new"))]).await;
    app.delete("/tweets/plain").await.expect(204);
    app.settle().await;
    assert_eq!(app.column("/articles/tram/tweets", "id").await, ["new", "learnt"]);
    app.put("/articles/tram/labels/learnt", json!({"relevant": false})).await.ok();
    app.settle().await;
    assert_eq!(app.column("/popularity", "total").await, [7]);
    app.delete("/articles/tram").await.expect(204);
    app.settle().await;
    let left = sqlx::query_scalar::<_, i64>("SELECT count(*) FROM matches")
        .fetch_one(&mut app.connect().await)
        .await;
    assert_eq!(left.unwrap(), 0);
}

#[tokio::test]
async fn an_expired_tweet_is_not_added_twice_and_can_be_deleted_or_taken_back() {
    let mut app = TestApp::new().await;
    app.load(&[article()], &[link("a"), link("b"), chat("c")]).await;
    let mistake = app.post("/tweets", json!([link("d"), chat("e")])).await.ok()["upload"].take();
    app.options = vec!["--expire-after=30days".into()];
    app.restart().await;
    app.wait_for("/status", |status| status["tweets"] == 0).await;
    assert_eq!(app.post("/tweets", json!([chat("c")])).await.ok()["duplicates"], 1);

    assert_eq!(app.delete(&format!("/uploads/{}", mistake.as_str().unwrap())).await.ok()["removed"], 2);
    assert_eq!(app.post("/deletions", json!({"ids": ["a"]})).await.ok()["deleted"], 1);
    app.settle().await;
    let popularity = app.get("/articles/tram/popularity").await.ok();
    assert_eq!([&popularity["total"], &popularity["tweets_in_window"]], [1, 3]);
    assert_eq!(app.get("/status").await.ok()["tweets"], 0);
}
