use serde_json::{Value, json};

use crate::app::TestApp;
use crate::app::story::{angle, article, chat, day, fee, link, talk, twin, with};

fn bakery() -> Value {
    json!({"id": "bakery", "url": "https://daily.example/bakery", "title": "Bakery wins a prize for rye", "published_at": day(10)})
}

async fn story_of(app: &TestApp, article: &str) -> Value {
    app.settle().await;
    app.get(&format!("/articles/{article}")).await.ok()["story_id"].take()
}

#[tokio::test]
async fn a_story_keeps_its_id_as_articles_come_and_go_and_counts_each_post_once() {
    let app = TestApp::new().await;
    app.load(&[article(), bakery()], &[link("l"), talk("t"), fee("f"), chat("c")]).await;
    let id = story_of(&app, "tram").await;
    app.load(&[twin(), angle()], &[]).await;
    let story = app.get(&format!("/stories/{id}")).await.ok();
    assert_eq!(
        (&story["articles"], &story["total"], &story["linked"]),
        (&json!(["tram", "crane", "twin"]), &json!(3), &json!(1))
    );
    assert_eq!(app.items("/stories?limit=1").await.len(), 2);
    assert_eq!(app.get(&format!("/stories/{id}?from=2025-03-12")).await.ok()["total"], 0);
    let topic = &app.items("/topics").await[0];
    assert_eq!((&topic["story_id"], &topic["tweets"]), (&id, &json!(3)));

    app.delete("/articles/tram").await.expect(204);
    app.post("/rebuild", json!(null)).await.expect(202);
    assert_eq!(story_of(&app, "twin").await, id);
    assert_eq!(app.get(&format!("/stories/{id}")).await.ok()["total"], 2);
    app.get("/stories/999").await.problem(404, "unknown_story");
}

#[tokio::test]
async fn an_article_lists_its_own_news_and_the_rest_of_its_story_apart() {
    let app = TestApp::new().await;
    app.load(&[article(), angle()], &[link("l"), talk("t"), fee("f"), chat("c")]).await;
    assert_eq!([app.counted("tram").await, app.counted("crane").await], ["l | t", "| f"]);
    assert_eq!(app.column("/articles/crane/tweets?kind=story&sort=oldest&limit=1", "id").await, ["l", "t"]);
    let popularity = app.get("/articles/crane/popularity").await.ok();
    assert_eq!((&popularity["total"], &popularity["story"]), (&json!(1), &json!(2)));
    let scores = app.post("/score", json!({"article": "crane", "tweets": ["f", "t", "c", "f"]})).await.ok();
    let kinds = Vec::from_iter(
        scores["scores"].as_array().unwrap().iter().map(|score| score.get("kind").unwrap().clone()),
    );
    assert_eq!(kinds, [json!("related"), json!("story"), json!(null), json!("related")]);

    app.put("/articles/crane/labels/t", json!({"relevant": false})).await.ok();
    app.delete("/tweets/l").await.expect(204);
    app.settle().await;
    assert_eq!(app.get("/articles/crane/popularity").await.ok()["story"], 0);
}

#[tokio::test]
async fn a_moved_article_stays_until_it_is_released_and_an_ended_id_leads_on() {
    let app = TestApp::new().await;
    app.load(&[article(), twin(), bakery()], &[talk("t")]).await;
    let id = story_of(&app, "tram").await;
    assert_eq!(app.put("/articles/bakery/story", json!({"story_id": id})).await.ok()["story_id"], id);
    let apart = app.put("/articles/twin/story", json!({"story_id": null})).await.ok()["story_id"].take();
    app.load(&[angle()], &[]).await;
    app.post("/rebuild", json!(null)).await.expect(202);
    assert_eq!([story_of(&app, "bakery").await, story_of(&app, "twin").await], [id.clone(), apart.clone()]);
    assert_ne!(apart, id);
    assert_eq!(app.column("/articles/bakery/tweets?kind=story", "id").await, ["t"]);

    for article in ["bakery", "twin"] {
        app.delete(&format!("/articles/{article}/story")).await.expect(204);
    }
    assert_eq!(story_of(&app, "twin").await, id);
    assert_ne!(story_of(&app, "bakery").await, id);
    assert_eq!(app.get(&format!("/stories/{apart}")).await.ok()["id"], id);
    app.put("/articles/twin/story", json!({"story_id": 999})).await.problem(404, "unknown_story");
    app.put("/articles/twin/story", json!({})).await.problem(400, "invalid_field");
}

#[tokio::test]
async fn an_outlets_footer_joins_no_articles_and_draws_no_posts() {
    let footer = "Subscribe to Lantern Letters, the Daily Lantern newsletter from Marisol Quennell, for Lantern puzzles.";
    let news = ["Bakery wins a prize for rye", "Otters return to the estuary", "Choir tours Finland"];
    let articles = news.map(|title| {
        let body = format!("{title} this spring. Many were glad of it. {footer}");
        json!({"id": &title[..5], "url": format!("https://lantern.example/{}", &title[..5]), "title": title, "body": body})
    });
    let app = TestApp::new().await;
    for article in articles {
        app.load(&[article], &[with(chat("ad"), json!({"text": footer}))]).await;
    }
    assert_eq!(app.column("/stories", "total").await, [0, 0, 0]);
}

#[tokio::test]
async fn a_large_catalog_groups_a_new_article_with_an_old_one_of_its_week() {
    let filler = (0..1100).map(|number| {
        json!({"url": format!("https://old.example/{number}"), "title": format!("Notice x{number}"), "published_at": "2020-01-01T00:00:00Z"})
    });
    let app = TestApp::new().await;
    app.load(&Vec::from_iter([article()].into_iter().chain(filler)), &[]).await;
    let id = story_of(&app, "tram").await;
    app.load(&[twin()], &[]).await;
    assert_eq!(story_of(&app, "twin").await, id);
}
