use serde_json::{Value, json};

use crate::app::TestApp;
use crate::app::story::{article, link, retweet, tweet, with};

fn at(hour: u32, tweet: Value) -> Value {
    with(tweet, json!({"created_at": format!("2025-03-11T{hour:02}:00:00Z")}))
}

/// The tram has one tweet at 8 and four by 12. One account linked the cakes six times at 8.
async fn rising_and_falling() -> TestApp {
    let app = TestApp::new().await;
    let cakes = json!({"id": "cakes", "url": "https://rival.example/cakes", "title": "Bakers fear a vanilla shortage"});
    let mut tweets = vec![at(8, link("ada")), at(10, link("bo"))];
    tweets.extend(["cy", "di", "ed"].map(|id| at(12, retweet(id, "bo"))));
    tweets.extend((0..6).map(|id| {
        at(8, with(tweet(&id.to_string(), "https://rival.example/cakes"), json!({"author": "bot"})))
    }));
    app.load(&[article(), cakes], &tweets).await;
    app
}

#[tokio::test]
async fn popularity_gives_the_pace_the_sharers_and_their_concentration() {
    let app = rising_and_falling().await;
    let figures = async |path| {
        let popularity = app.get(path).await.ok();
        let figures = ["tweets_per_hour", "rising", "peak_per_hour", "author_concentration"];
        (
            figures.map(|figure| popularity[figure].as_f64().unwrap() as f32),
            popularity["top_sharers"][0]["author"].clone(),
        )
    };
    assert_eq!(figures("/articles/tram/popularity").await, ([4.0 / 3.0, 1.0, 3.0, 0.0], json!("bo")));
    assert_eq!(figures("/articles/cakes/popularity").await, ([0.0, -2.0, 6.0, 1.0], json!("bot")));
    assert_eq!(figures("/articles/cakes/popularity?to=2025-03-11T09:00:00Z").await.0[..2], [2.0, 2.0]);

    app.post("/deletions", json!({"author": "bo"})).await.ok();
    app.settle().await;
    assert!(!app.get("/articles/tram/popularity").await.text.contains("\"bo\""));
}

#[tokio::test]
async fn rising_ranks_by_the_change_in_pace() {
    let app = rising_and_falling().await;
    assert_eq!(app.column("/popularity", "article").await, ["cakes", "tram"]);
    assert_eq!(app.column("/popularity?sort=rising&limit=1", "rising").await, [1.0, -2.0]);
    assert_eq!(
        app.column("/popularity?sort=rising&to=2025-03-11T09:00:00Z", "article").await,
        ["cakes", "tram"]
    );
}

#[tokio::test]
async fn an_article_that_takes_off_leads_within_ten_minutes() {
    let app = TestApp::new().await;
    let minute = |minute: u32, tweet| {
        with(
            tweet,
            json!({"created_at": format!("2025-03-11T{:02}:{:02}:30Z", 8 + minute / 60, minute % 60)}),
        )
    };
    let cakes = json!({"id": "cakes", "url": "https://rival.example/cakes", "title": "Bakers fear a vanilla shortage"});
    // One a minute for the last three hours, against twelve in the last six minutes.
    let steady = (0..180).map(|at| minute(at, tweet(&format!("cake{at}"), "https://rival.example/cakes")));
    let burst = (0..12).map(|at| minute(174 + at / 2, link(&format!("tram{at}"))));
    app.load(&[article(), cakes], &Vec::from_iter(steady.chain(burst))).await;
    let ranked = app.items("/popularity?sort=rising").await;
    for tram in [&ranked[0], &app.get("/articles/tram/popularity").await.ok()] {
        assert_eq!(
            [&tram["article"], &tram["tweets_per_hour"], &tram["rising"]],
            [&json!("tram"), &json!(72.0), &json!(72.0)]
        );
    }
    assert_eq!(ranked[1]["tweets_per_hour"], 60.0);
}
