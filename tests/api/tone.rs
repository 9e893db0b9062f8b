//! The built-in classifiers at work on stored articles and tweets.

use serde_json::{Value, json};

use crate::app::TestApp;
use crate::app::story::{URL, article, day, tweet, with};

fn titled(id: &str, title: &str) -> Value {
    json!({"id": id, "url": format!("https://a.example/{id}"), "title": title})
}

#[tokio::test]
async fn articles_get_a_category_and_a_tone_that_filter_them_and_follow_their_text() {
    let app = TestApp::new().await;
    let articles = [
        titled("cup", "Striker's goal wins the league title for delighted champions"),
        titled("borsa", "Borsa çöktü, şirket iflas etti, yatırımcı zarar etti"),
        with(titled("other", "Die Regierung beschließt den Haushalt"), json!({"language": "de"})),
    ];
    app.load(&articles, &[]).await;
    app.wait_for("/articles/cup", |article| article["tone"] == "good").await;
    assert_eq!(app.column("/articles", "category").await, [Value::Null, "business".into(), "sports".into()]);
    assert_eq!(app.column("/articles?tone=bad", "id").await, ["borsa"]);
    assert_eq!(app.column("/popularity?category=sports&tone=good", "category").await, ["sports"]);
    assert!(app.items("/popularity?category=sports&tone=bad").await.is_empty());
    assert!(app.get("/articles?category=sport").await.problem(400, "invalid_parameter").contains("sports"));

    app.post("/articles", titled("cup", "Striker dies in horrific crash after the match")).await.ok();
    app.wait_for("/articles/cup", |article| article["tone"] == "bad").await;
    app.delete("/articles/cup").await.expect(204);
    assert_eq!(app.column("/articles?tone=bad", "id").await, ["borsa"]);
}

#[tokio::test]
async fn popularity_counts_the_sentiment_of_the_tweets_that_it_has_now() {
    let app = TestApp::new().await;
    let remark = |id: &str, text: &str| tweet(id, &format!("{text} {URL}"));
    let tweets = [
        with(remark("glad", "So happy, wonderful work by the crew!"), json!({"created_at": day(12)})),
        remark("angry", "A disgrace, I am furious"),
        remark("kızgın", "Tam bir rezalet, yazıklar olsun"),
        remark("plain", "The council publishes its report on Thursday"),
    ];
    app.load(&[article()], &tweets).await;
    let sentiment = async |query: &str| {
        app.get(&format!("/articles/tram/popularity{query}")).await.ok()["sentiment"].take()
    };
    assert_eq!(sentiment("").await, json!({"sample": 4, "positive": 1, "neutral": 1, "negative": 2}));
    assert_eq!(
        sentiment("?from=2025-03-12").await,
        json!({"sample": 1, "positive": 1, "neutral": 0, "negative": 0})
    );

    app.delete("/tweets/angry").await.expect(204);
    app.load(&[], &[remark("plain", "I love this, great news!")]).await;
    assert_eq!(sentiment("").await, json!({"sample": 3, "positive": 2, "neutral": 0, "negative": 1}));
    app.load(&[], &Vec::from_iter((0..500).map(|number| remark(&number.to_string(), "So happy")))).await;
    assert_eq!(sentiment("").await["sample"], 400);
}

#[tokio::test]
async fn news_drops_retweets_duplicates_and_chat_and_tells_good_from_bad() {
    let app = TestApp::new().await;
    let on = |number, id, text| with(tweet(id, text), json!({"created_at": day(number)}));
    let tweets = [
        on(1, "fire", "Factory fire kills three workers, police say"),
        on(2, "copy", "FACTORY FIRE KILLS THREE, officials confirm"),
        with(on(3, "retweet", "RT @desk: Bomb blast kills ten in capital"), json!({"retweet_of": "9"})),
        on(4, "chat", "i need a nap and my coffee lol"),
        on(5, "rescue", "Trapped miners rescued alive after ten days, officials say"),
    ];
    app.load(&[], &tweets).await;
    assert_eq!(app.column("/news?limit=1", "id").await, ["rescue", "fire"]);
    assert_eq!(app.column("/news?tone=good", "id").await, ["rescue"]);
    assert_eq!(app.column("/news?to=2025-03-05", "tone").await, ["bad"]);
    assert_eq!(app.column("/news?latest=2&threshold=0", "id").await, ["rescue", "chat"]);
    app.delete("/tweets/fire").await.expect(204);
    assert_eq!(app.column("/news?tone=bad", "id").await, ["copy"]);
    app.get("/news?latest=0").await.problem(400, "invalid_parameter");
}
