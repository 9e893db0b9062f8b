use serde_json::{Value, json};

use crate::app::TestApp;
use crate::app::story::{TITLE, article, chat, day, link, retweet, talk, tweet, with};

const CAKES: &str = "https://rival.example/cakes";

/// Two articles on the tram, with four tweets. One on cakes, with six.
async fn two_stories() -> TestApp {
    let app = TestApp::new().await;
    let title = "Cracked rail on Larkspur Viaduct derailed the Oakhaven tram";
    let second =
        json!({"id": "rail", "url": "https://rival.example/rail", "title": title, "published_at": day(11)});
    let cakes = json!({"id": "cakes", "url": CAKES, "title": "Bakers fear a vanilla shortage", "published_at": day(3)});
    let mut tweets = vec![link("a"), retweet("b", "a"), talk("c"), talk("d"), chat("e"), chat("f")];
    tweets.extend((0..6).map(|id| with(tweet(&format!("cake{id}"), CAKES), json!({"created_at": day(4)}))));
    app.load(&[article(), second, cakes], &tweets).await;
    app
}

fn sorted(list: &Value) -> Vec<&str> {
    let mut items: Vec<_> = list.as_array().unwrap().iter().map(|item| item.as_str().unwrap()).collect();
    items.sort_unstable();
    items
}

#[tokio::test]
async fn a_running_story_is_one_row_with_each_tweet_counted_once() {
    let topics = two_stories().await.items("/topics?limit=1&interval=day").await;
    let [tram, cakes] = topics.as_slice() else { panic!("{topics:?}") };
    assert_eq!(sorted(&tram["articles"]), ["rail", "tram"]);
    assert_eq!(tram["label"], tram["headlines"][0]["title"]);
    assert!(sorted(&tram["terms"]).contains(&"Larkspur"), "{tram}");
    assert_eq!(
        tram["outlets"],
        json!([{"domain": "daily.example", "articles": 1}, {"domain": "rival.example", "articles": 1}])
    );
    assert_eq!(tram["timeline"], json!([{"start": "2025-03-11T00:00:00Z", "tweets": 4}]));
    assert!(tram["examples"][0]["text"].as_str().unwrap().contains(TITLE));
    let factors = ["media_focus", "user_attention", "user_interaction"];
    assert_eq!(factors.map(|factor| tram[factor].as_f64().unwrap()), [2.0 / 3.0, 4.0 / 12.0, 1.0]);
    assert!(cakes["user_interaction"] == 0.0 && cakes["score"].as_f64() > Some(0.0));
}

#[tokio::test]
async fn sort_picks_one_factor_and_a_period_its_own_articles() {
    let app = two_stories().await;
    assert_eq!(app.column("/topics?sort=media_focus", "tweets").await, [4, 6]);
    assert_eq!(app.column("/topics?sort=user_attention", "tweets").await, [6, 4]);
    // The day of its publication, then that of its tweets.
    assert_eq!(app.column("/topics?from=2025-03-03&to=2025-03-04", "tweets").await, [0]);
    assert_eq!(app.column("/topics?from=2025-03-04&to=2025-03-05", "user_attention").await, [1.0]);
    // Two years of other tweets do not coarsen a topic's timeline.
    app.load(&[], &[with(chat("old"), json!({"created_at": "2023-01-01T00:00:00Z"}))]).await;
    assert_eq!(app.column("/topics", "interval").await, ["hour", "hour"]);
    assert_eq!(app.column("/topics?domain=daily.example", "articles").await, [json!(["tram"])]);
    app.get("/topics?sort=fame").await.problem(400, "invalid_parameter");
}

#[tokio::test]
async fn the_term_graph_finds_the_words_that_articles_and_tweets_share() {
    let app = two_stories().await;
    app.load(&[], &[talk("g"), talk("h")]).await;
    let topics = app.items("/topics?method=term_graph").await;
    assert_eq!(topics.len(), 1);
    assert_eq!(sorted(&topics[0]["articles"]), ["rail", "tram"]);
    assert!(sorted(&topics[0]["terms"]).contains(&"tram"));
}

#[tokio::test]
async fn an_empty_server_or_period_gives_an_empty_list() {
    let app = TestApp::new().await;
    let paths = ["/topics?method=stories", "/topics?method=term_graph", "/trends?tz=UTC"];
    for path in paths {
        assert_eq!(app.items(path).await.len(), 0, "{path}");
    }
    app.load(&[article()], &[link("a")]).await;
    for path in paths {
        assert_eq!(app.items(&format!("{path}&from=2001-01-01&to=2001-01-02")).await.len(), 0, "{path}");
    }
}

#[tokio::test]
async fn topics_follow_deletions() {
    let app = two_stories().await;
    assert_eq!(app.column("/topics", "tweets").await, [4, 6]);
    app.delete("/tweets/c").await.expect(204);
    app.delete("/articles/cakes").await.expect(204);
    app.settle().await;
    assert_eq!(app.column("/topics", "tweets").await, [3]);
}
