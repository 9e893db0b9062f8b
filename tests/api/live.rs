//! What a live feed costs: work follows what changed.

use serde_json::{Value, json};

use crate::app::TestApp;
use crate::app::story::{TITLE, article, chat, link, on, talk, with};

const FITS: &str = "SELECT sum(fits_version)::bigint FROM shards";

fn chatter(batch: &str, count: usize) -> Vec<Value> {
    (0..count).map(|id| chat(&format!("{batch}{id}"))).collect()
}

#[tokio::test]
async fn a_like_count_is_stored_and_taken_back_and_wakes_no_matcher() {
    let app = TestApp::new().await;
    app.load(&[article()], &[with(link("a"), json!({"likes": 1}))]).await;
    let fits = app.number(FITS).await;
    let report = app.post("/tweets", with(link("a"), json!({"likes": 7}))).await.ok();
    assert_eq!(report["updated"], 1);
    app.settle().await;
    assert_eq!(app.number(FITS).await, fits);
    assert_eq!(app.number("SELECT likes FROM tweets").await, 7);
    app.delete(&format!("/uploads/{}", report["upload"].as_str().unwrap())).await.ok();
    assert_eq!(app.number("SELECT likes FROM tweets").await, 1);
    assert_eq!(app.counted("tram").await, "a |");
}

#[tokio::test]
async fn a_restart_refits_no_article_that_has_a_rival() {
    let mut app = TestApp::new().await;
    let rival = json!({"id": "inquiry", "url": "https://other.example/inquiry", "title": format!("Inquiry opens: {TITLE}")});
    app.load(&[], &[chatter("first", 200), vec![talk("a")]].concat()).await;
    app.load(&[article(), with(article(), rival)], &[]).await;
    let named = "SELECT count(*) FROM fits WHERE position('inquiry' IN models) > 0 AND article = 1";
    assert_eq!(app.number(named).await, 1);
    let fits = app.number(FITS).await;
    app.restart().await;
    app.load(&[], &[chat("b")]).await;
    assert_eq!(app.number(FITS).await, fits);
}

#[tokio::test]
async fn a_refit_leaves_the_rows_that_it_does_not_change() {
    let app = TestApp::new().await;
    app.load(&[], &[link("a"), talk("b")]).await;
    app.load(&[article()], &[]).await;
    let writers = "SELECT sum(xmin::text::bigint)::bigint FROM matches";
    let (rows, fits) = (app.number(writers).await, app.number(FITS).await);
    app.post("/rebuild", json!({})).await.expect(202);
    assert_eq!(app.counted("tram").await, "a | b");
    assert!(app.number(FITS).await > fits);
    assert_eq!(app.number(writers).await, rows);
}

#[tokio::test]
async fn a_feed_refits_an_article_for_its_story_and_at_its_end_but_not_for_other_talk() {
    let app = TestApp::new().await;
    app.load(&[], &chatter("first", 2000)).await;
    app.load(&[article()], &[]).await;
    let fits = app.number(FITS).await;
    for batch in ["a", "b", "c"] {
        app.load(&[], &chatter(batch, 500)).await;
    }
    assert_eq!(app.number(FITS).await, fits);
    app.load(&[], &[talk("news")]).await;
    assert_eq!(app.counted("tram").await, "| news");
    assert_eq!(app.number(FITS).await, fits + 1);

    app.load(&[], &chatter("d", 500)).await;
    app.load(&[], &[on(20, chat("after"))]).await;
    let last = app.items("/articles/tram/tweets").await;
    app.post("/rebuild", json!({})).await.expect(202);
    app.settle().await;
    assert_eq!(app.items("/articles/tram/tweets").await, last);
}

#[tokio::test]
async fn a_scorer_stays_in_memory_until_its_own_article_changes() {
    let app = TestApp::new().await;
    app.load(&[article()], &[]).await;
    let score = async || app.get("/score?article=tram&text=night+tram+derails").await;
    let before = score().await.ok();
    // Reading it again would now fail.
    app.execute("UPDATE articles SET text_state = 'broken'").await;
    app.load(
        &[json!({"id": "cakes", "url": "https://rival.example/cakes", "title": "Vanilla is scarce"})],
        &[],
    )
    .await;
    assert_eq!(score().await.ok(), before);

    app.execute("UPDATE articles SET text_state = 'present'").await;
    app.load(&[json!({"id": "tram", "title": "Otters return", "body": "Otters are back."})], &[]).await;
    assert_eq!(score().await.ok()["scores"][0]["relevant"], false);
}
