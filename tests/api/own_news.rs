use serde_json::{Value, json};

use crate::app::TestApp;
use crate::app::story::{TITLE, URL, angle, article, chat, day, fee, link, retweet, talk, tweet, with};

fn grocer() -> Value {
    json!({"id": "grocer", "url": "https://daily.example/grocer", "published_at": day(11),
        "title": "Fair-Mart recalls frozen spinach over listeria",
        "body": "Fair-Mart is recalling frozen spinach after tests found listeria. Shoppers can return it to any Fair-Mart."})
}

#[tokio::test]
async fn a_subjects_other_names_count_and_its_other_talk_does_not() {
    let topics = [
        "opens in Leeds",
        "hires drivers",
        "parking is awful",
        "sells bikes",
        "has long queues",
        "changes its logo",
    ];
    let usual = topics.iter().enumerate().map(|(id, topic)| {
        with(tweet(&format!("old{id}"), &format!("Fair-Mart {topic} #FMQ")), json!({"created_at": day(2)}))
    });
    let now = [
        tweet("joined", "Fairmart recalls spinach, listeria found"),
        tweet("tag", "#FMQ recalls its frozen spinach"),
        tweet("other", "Fair-Mart parking is awful again #FMQ"),
    ];
    let app = TestApp::new().await;
    app.load(&[grocer()], &Vec::from_iter(usual.chain(now))).await;
    assert_eq!(app.counted("grocer").await, "| joined tag");
    let scores =
        app.post("/score", json!({"article": "grocer", "tweets": ["tag"], "explain": true})).await.ok();
    let score = &scores["scores"][0];
    assert_eq!(score["explanation"]["other_names"], json!([{"written": "FMQ", "stands_for": "Fair-Mart"}]));
    assert!(score["terms"].as_array().unwrap().iter().any(|term| term["word"] == "FMQ"), "{score}");
}

#[tokio::test]
async fn an_explanation_adds_up_and_names_the_rival_that_took_a_post() {
    let app = TestApp::new().await;
    app.load(&[article(), angle()], &[talk("t"), fee("f")]).await;
    let scores =
        app.post("/score", json!({"article": "crane", "tweets": ["t", "f"], "explain": true})).await.ok();
    for score in scores["scores"].as_array().unwrap() {
        for figure in ["score", "own"] {
            let parts = ["words", "time", "rivals", "meaning", "labels", "parent"];
            let sum: f64 =
                parts.iter().map(|part| score["explanation"][part][figure].as_f64().unwrap()).sum();
            assert!((sum - score[figure].as_f64().unwrap()).abs() < 1e-5, "{score}");
        }
    }
    assert_eq!(
        [0, 1].map(|at| scores["scores"][at]["explanation"]["rival"].clone()),
        [json!("tram"), json!(null)]
    );
}

#[tokio::test]
async fn quotes_and_replies_draw_on_their_parent_whenever_it_arrives() {
    let children = [
        with(tweet("quote", "Oh dear"), json!({"quote_of": "l"})),
        with(tweet("idle", "Lentil soup again"), json!({"quote_of": "c"})),
        with(tweet("reply", "A cracked rail derailed it?"), json!({"reply_to": "l"})),
        with(tweet("aside", "Lentil soup again"), json!({"reply_to": "l"})),
        retweet("again", "quote"),
    ];
    let app = TestApp::new().await;
    let chatter = Vec::from_iter((0..200).map(|id| chat(&id.to_string())));
    app.load(&[article()], &[&children[..], &chatter].concat()).await;
    assert!(!app.kinds("tram").await.contains_key("quote"));
    app.load(&[], &[link("l"), chat("c")]).await;
    assert_eq!(app.counted("tram").await, "l | again quote reply");
    app.delete("/tweets/l").await.expect(204);
    assert!(!app.kinds("tram").await.contains_key("again"));
}

#[tokio::test]
async fn an_editors_words_narrow_related_and_never_linked() {
    let app = TestApp::new().await;
    let tweets = [
        tweet("l", &format!("Rumours! {URL}")),
        talk("t"),
        tweet("r", &format!("Rumour: {TITLE}")),
        retweet("rr", "r"),
        with(tweet("q", "Wow"), json!({"quote_of": "r"})),
    ];
    app.load(&[article()], &tweets).await;
    for (words, counted) in [
        (json!({"exclude": ["rumours"]}), "l | t"),
        (json!({"require": ["they do", "#Rumour"], "exclude": []}), "l | r rr"),
        (json!({"require": []}), "l | q r rr t"),
    ] {
        app.post("/articles", with(json!({"id": "tram"}), words)).await.ok();
        assert_eq!(app.counted("tram").await, counted);
    }
    app.post_bytes(
        "/articles/batch",
        "id,url,exclude\ntram,https://daily.example/city/tram-derails,\"they say; soup\"",
    )
    .await
    .ok();
    assert_eq!(app.get("/articles/tram").await.ok()["exclude"], json!(["they say", "soup"]));
    let score =
        &app.post("/score", json!({"article": "tram", "texts": [talk("t")["text"]]})).await.ok()["scores"][0];
    assert_eq!((&score["relevant"], &score["caveat"]), (&json!(false), &json!("editor_words")));
    let refused = app
        .post("/articles", json!({"id": "tram", "require": ["tram", "?!"]}))
        .await
        .problem(400, "invalid_field");
    assert!(refused.contains("require[1]"), "{refused}");
}

#[tokio::test]
async fn a_labels_reply_says_what_it_moved() {
    let app = TestApp::new().await;
    app.load(&[article()], &[link("l"), talk("t"), chat("c"), retweet("cc", "c")]).await;
    let effect = |before, total, added, removed| json!({"total_before": before, "total": total, "added": added, "removed": removed});
    assert_eq!(app.put("/articles/tram/labels/c", json!({"relevant": true})).await.ok(), effect(2, 4, 2, 0));
    assert_eq!(app.counted("tram").await, "l | c cc t");
    assert_eq!(app.delete("/articles/tram/labels/c").await.ok(), effect(4, 2, 0, 2));
}

#[tokio::test]
async fn stored_tweets_are_scored_only_for_a_key_that_may_read_them() {
    let mut app = TestApp::new().await;
    app.load(&[article(), angle()], &[talk("t")]).await;
    let asked = app.post("/score", json!({"article": "tram", "tweets": ["t", "missing"]})).await;
    assert!(asked.problem(404, "unknown_tweet").contains("`missing`"));
    app.post("/score", json!({"article": "tram", "tweets": ["t"], "texts": ["t"]}))
        .await
        .problem(400, "invalid_field");
    app.key = Some(app.make_key("public"));
    app.post("/score", json!({"article": "tram", "tweets": ["t"], "explain": true}))
        .await
        .problem(403, "insufficient_scope");
    let scores =
        app.post("/score", json!({"article": "crane", "texts": [TITLE], "explain": true})).await.ok();
    assert_eq!(scores["scores"][0]["explanation"]["rival"], json!(null));
}
