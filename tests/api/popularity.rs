use serde_json::json;

use crate::app::TestApp;
use crate::app::story::{TITLE, URL, article, chat, day, link, retweet, talk, tweet, with};

async fn echoing() -> TestApp {
    let app = TestApp::new().await;
    let rival = json!({"id": "rival", "url": "https://rival.example/cakes", "title": "Bakers fear a vanilla shortage", "published_at": day(13)});
    let tweets = [
        with(
            link("a"),
            json!({"author": "Same", "platform": "twitter", "created_at": "2025-03-10T22:30:00Z"}),
        ),
        with(talk("b"), json!({"author": "same", "reply_to": "a"})),
        retweet("c", "a"),
        with(tweet("d", &format!("{TITLE} https://rival.example/cakes")), json!({"created_at": day(13)})),
        tweet("e", "https://unknown.example/page"),
        chat("f"),
    ];
    app.load(&[article(), rival], &tweets).await;
    app
}

#[tokio::test]
async fn popularity_gives_each_count() {
    let popularity = echoing().await.get("/articles/tram/popularity").await.ok();
    let counts = ["linked", "related", "related_linking_others", "total", "authors", "tweets_in_window"];
    assert_eq!(counts.map(|count| popularity[count].as_u64().unwrap()), [2, 2, 1, 4, 3, 6]);
    assert_eq!(popularity["by_type"], json!({"original": 2, "repost": 1, "quote": 0, "reply": 1}));
    assert_eq!(popularity["by_platform"]["twitter"], 1);
}

#[tokio::test]
async fn the_timeline_shows_all_tweets_beside_the_articles_in_the_zone_asked() {
    let app = echoing().await;
    let steps = async |query: &str| {
        let popularity = app.get(&format!("/articles/tram/popularity?interval=day&{query}")).await.ok();
        let steps = popularity["timeline"].as_array().unwrap().iter();
        Vec::from_iter(
            steps.map(|step| ["linked", "related", "all_tweets"].map(|count| step[count].as_u64().unwrap())),
        )
    };
    assert_eq!(steps("").await, [[1, 0, 1], [1, 1, 4], [0, 0, 0], [0, 1, 1]]);
    assert_eq!(steps("tz=Europe/Istanbul&from=2025-03-11&to=2025-03-13").await, [[2, 1, 5], [0, 0, 0]]);
}

#[tokio::test]
async fn a_timeline_of_decades_gets_longer_steps_or_a_refusal() {
    let app = TestApp::new().await;
    app.load(&[article()], &[link("now"), with(link("then"), json!({"created_at": "1975-01-01T00:00:00Z"}))])
        .await;
    assert_eq!(app.get("/articles/tram/popularity").await.ok()["timeline"].as_array().unwrap().len(), 51);
    app.get("/articles/tram/popularity?interval=hour").await.problem(400, "too_many_buckets");
}

#[tokio::test]
async fn articles_are_ranked_by_the_tweets_of_the_period() {
    let app = echoing().await;
    assert_eq!(app.column("/popularity?limit=1", "total").await, [4, 1]);
    assert_eq!(app.column("/popularity?from=2025-03-13&sort=linked", "article").await, ["rival", "tram"]);
    assert_eq!(app.column("/popularity?to=2025-03-11T03:00:00+03:00", "total").await, [1, 0]);
    assert_eq!(app.column("/popularity?sort=newest&limit=1", "article").await, ["rival", "tram"]);
    assert_eq!(app.column("/popularity?domain=rival.example", "article").await, ["rival"]);
}

#[tokio::test]
async fn links_are_ranked_with_their_retweets_whether_registered_or_not() {
    let app = echoing().await;
    let links = app.items("/links?limit=1").await;
    assert_eq!(links.len(), 3);
    assert_eq!(
        links[0],
        json!({"url": URL, "shared_as": URL, "domain": "daily.example", "tweets": 2, "article": "tram"})
    );
    assert_eq!(app.column("/links?domain=unknown.example", "article").await, [json!(null)]);
    assert_eq!(app.column("/links?from=2025-03-13", "article").await, ["rival"]);
}

#[tokio::test]
async fn the_tweets_behind_a_count_are_listed_in_order() {
    let app = echoing().await;
    assert_eq!(app.column("/articles/tram/tweets?limit=1", "id").await, ["d", "c", "b", "a"]);
    assert_eq!(app.column("/articles/tram/tweets?kind=linked&sort=oldest&limit=1", "id").await, ["a", "c"]);
    let scores = app.column("/articles/tram/tweets?sort=score&limit=1", "score").await;
    assert!(scores.len() == 4 && scores.is_sorted_by(|a, b| a.as_f64() >= b.as_f64()), "{scores:?}");
}

#[tokio::test]
async fn the_ranking_of_links_follows_late_originals_retweets_and_deletions() {
    let app = TestApp::new().await;
    let others = (0..100).map(|number| chat(&format!("other{number}")));
    app.load(&[], &Vec::from_iter(others.chain([link("a"), retweet("early", "late")]))).await;
    let shares = async || app.column("/links", "tweets").await;
    assert_eq!(shares().await, [1]);
    app.load(&[], &[retweet("b", "a")]).await;
    assert_eq!(shares().await, [2]);
    app.load(&[], &[link("late"), tweet("c", "https://unknown.example/page")]).await;
    assert_eq!(shares().await, [4, 1]);
    app.delete("/tweets/late").await;
    app.load(&[], &[chat("d")]).await;
    assert_eq!(shares().await, [2, 1]);
}

#[tokio::test]
async fn a_popularity_that_was_read_before_follows_single_tweets_coming_and_going() {
    let app = TestApp::new().await;
    app.load(&[article()], &Vec::from_iter((0..200).map(|number| link(&format!("link{number}"))))).await;
    assert_eq!(app.kinds("tram").await.len(), 200);
    for (arrival, total) in [(link("a"), 201), (retweet("b", "a"), 202), (retweet("c", "link0"), 203)] {
        app.load(&[], &[arrival]).await;
        assert_eq!(app.kinds("tram").await.len(), total);
    }
    app.delete("/tweets/c").await;
    assert_eq!(app.kinds("tram").await.len(), 202);
}
