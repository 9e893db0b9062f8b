use serde_json::json;

use crate::app::TestApp;
use crate::app::story::{TITLE, URL, article, chat, day, link, on, retweet, talk, tweet, with};

#[tokio::test]
async fn links_count_at_any_time_and_text_only_in_the_window() {
    let app = TestApp::new().await;

    let undated = json!({"id": "undated", "text": TITLE});
    let tweets = [
        on(30, link("late-link")),
        on(8, talk("early")),
        on(9, talk("opens")),
        on(17, talk("closes")),
        undated,
        chat("soup"),
    ];
    app.load(&[article()], &tweets).await;
    assert_eq!(app.counted("tram").await, "late-link | opens undated");
    app.load(&[json!({"id": "tram", "updated_at": day(12)})], &[]).await;
    assert_eq!(app.counted("tram").await, "late-link | closes opens undated");
    app.post("/articles", json!({"id": "tram", "window": {"from": day(1), "to": day(9)}})).await.ok();
    assert_eq!(app.counted("tram").await, "late-link | early undated");
}

#[tokio::test]
async fn a_retweet_counts_as_its_original_does_in_either_order() {
    let app = TestApp::new().await;
    let misleading = with(talk("of-soup"), json!({"retweet_of": "soup"}));
    app.load(&[article()], &[retweet("before", "link"), misleading]).await;
    assert_eq!(app.counted("tram").await, "| of-soup");
    app.load(&[], &[link("link"), talk("talk"), chat("soup")]).await;
    app.load(&[], &[retweet("after", "link"), retweet("echo", "talk")]).await;
    assert_eq!(app.counted("tram").await, "after before link | echo talk");
    app.delete("/tweets/link").await.expect(204);
    assert_eq!(app.counted("tram").await, "| echo talk");
}

#[tokio::test]
async fn an_updated_tweet_is_judged_again() {
    let app = TestApp::new().await;
    app.load(&[article()], &[talk("a"), chat("b"), retweet("c", "b")]).await;
    app.load(&[], &[chat("a"), link("b")]).await;
    assert_eq!(app.counted("tram").await, "b c |");
}

#[tokio::test]
async fn a_tweet_counts_once_however_many_of_the_addresses_it_has() {
    let app = TestApp::new().await;
    let both = tweet("both", &format!("{TITLE} {URL} (http://old.example/t?id=4)"));
    app.load(
        &[],
        &[
            both,
            tweet("alias", "www.old.example/t?id=4&utm_medium=x"),
            tweet("near", &format!("{URL}-again")),
        ],
    )
    .await;
    app.load(&[with(article(), json!({"aliases": ["https://old.example/t?id=4"]}))], &[]).await;
    assert_eq!(app.counted("tram").await, "alias both |");
}

#[tokio::test]
async fn a_deleted_tweets_words_leave_the_model() {
    let app = TestApp::new().await;
    let sharing = |id, words| tweet(id, &format!("{words} {URL}"));
    let crowd = [
        sharing("a", "Zanzibar jinx strikes"),
        sharing("b", "That zanzibar curse, honestly"),
        sharing("c", "Call it zanzibar luck"),
    ];
    let filler: Vec<_> = (0..200).map(|id| link(&id.to_string())).collect();
    app.load(&[article()], &[&crowd[..], &filler].concat()).await;
    let score = async || {
        app.get("/score?article=tram&text=zanzibar").await.ok()["scores"][0]["score"].as_f64().unwrap()
    };
    assert!(score().await > 0.0);
    app.post("/deletions", json!({"ids": ["a", "b", "c"]})).await.ok();
    app.settle().await;
    assert_eq!(score().await, 0.0);
}

#[tokio::test]
async fn an_article_that_keeps_failing_is_set_aside_and_blocks_no_other() {
    let app = TestApp::new().await;
    let database = app.database.as_ref().unwrap();
    database.execute("ALTER TABLE matches ADD CONSTRAINT broken CHECK (article <> 1)").await;
    // The seventeenth shares the first one's shard.
    let articles: Vec<_> = (1..=17)
        .map(|n| json!({"id": n, "url": format!("https://a.example/{n}"), "title": "News"}))
        .collect();
    app.load(&articles, &[]).await;
    app.post("/tweets", tweet("both", "https://a.example/1 https://a.example/17")).await.ok();
    let status = app.wait_for("/status", |status| status["settled"] == true).await;
    assert_eq!((&status["failed_jobs"], &status["failures"][0]["article"]), (&json!(1), &json!("1")));
    assert_eq!(app.get("/articles/17/popularity").await.ok()["linked"], 1);

    database.execute("ALTER TABLE matches DROP CONSTRAINT broken").await;
    app.post("/rebuild", json!({})).await.expect(202);
    assert_eq!(app.counted("1").await, "both |");
}

#[tokio::test]
async fn models_in_another_format_are_fitted_again_at_start() {
    let mut app = TestApp::new().await;
    app.load(&[article()], &[talk("a")]).await;
    app.process.kill();
    app.database.as_ref().unwrap().execute("UPDATE fits SET format = 0, models = 'unreadable'").await;
    app.restart().await;
    app.load(&[], &[talk("b")]).await;
    assert_eq!(app.counted("tram").await, "| a b");
}
