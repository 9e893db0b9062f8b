use serde_json::{Value, json};

use crate::app::TestApp;
use crate::app::story::{article, chat, day, talk, tweet, with};

/// After a week of chat, the 11th has twelve people on the tram, which an article covers, and eight on a match.
async fn trending() -> TestApp {
    let app = TestApp::new().await;
    let usual = (4..=11).flat_map(|on| {
        (0..20).map(move |id| with(chat(&format!("{on}-{id}")), json!({"created_at": day(on)})))
    });
    let tram = (0..12).map(|id| talk(&format!("rider{id}")));
    let fans = (0..8)
        .map(|id| tweet(&format!("fan{id}"), "Goalkeeper saves a penalty in the football final #AllIn"));
    app.load(&[article()], &Vec::from_iter(usual.chain(tram).chain(fans))).await;
    app
}

fn labelled() -> Value {
    let trend = |topic, label, text, crowd| json!({"topic": topic, "label": label, "tweets": [text], "authors": [format!("@{crowd}1"), format!("{crowd}2")]});
    let games = ["cup", "derby", "league"].map(|topic| trend(topic, "games", "What a penalty", "Fan"));
    let transit =
        ["bus", "ferry", "metro", "taxi"].map(|topic| trend(topic, "transit", "No tram today", "rider"));
    json!([&games[..], &transit[..]].concat())
}

#[tokio::test]
async fn a_trend_has_its_words_tweets_and_the_articles_that_cover_it() {
    let app = trending().await;
    let trends = app.items("/trends?limit=1").await;
    let [tram, game] = trends.as_slice() else { panic!("{trends:?}") };
    assert_eq!(
        (&tram["authors"], &tram["articles"][0]["id"], &tram["articles"][0]["share"]),
        (&json!(12), &json!("tram"), &json!(1.0))
    );
    assert_eq!((&game["covered"], &game["articles"]), (&json!(false), &json!([])));
    assert!(game["terms"].as_array().unwrap().contains(&json!("#AllIn")), "{game}");
    assert_eq!(game["timeline"], json!([{"start": day(11), "tweets": 8}]));
    assert!(game["examples"][0]["author"].as_str().unwrap().starts_with("fan"));
    assert_eq!(game["category"]["by_text"]["label"], "sports");
    assert_eq!(game["category"]["by_network"], json!(null));
    assert_eq!(app.column("/trends?covered=false", "authors").await, [8]);
    assert_eq!(app.items("/trends?from=2025-03-10&to=2025-03-11").await.len(), 0);
}

#[tokio::test]
async fn labelled_trends_teach_both_ways_classes_of_the_users_own() {
    let app = trending().await;
    assert_eq!(app.get("/trends/evaluation").await.ok(), json!({"text": null, "network": null}));
    assert_eq!(app.post("/trends/labelled", labelled()).await.ok()["inserted"], 7);
    for way in ["by_text", "by_network"] {
        let categories = app.column("/trends", "category").await;
        assert_eq!(
            Vec::from_iter(categories.iter().map(|category| &category[way]["label"])),
            ["transit", "games"]
        );
    }
    let figures = json!({"trends": 7, "classes": 2, "folds": 7, "accuracy": 1.0, "answered": 1.0, "majority_baseline": 4.0 / 7.0});
    assert_eq!(app.get("/trends/evaluation").await.ok(), json!({"text": figures, "network": figures}));
}

#[tokio::test]
async fn labelled_trends_are_replaced_listed_and_deleted() {
    let app = TestApp::new().await;
    app.post("/trends/labelled", labelled()).await.ok();
    assert_eq!(app.post("/trends/labelled", labelled()).await.ok()["duplicates"], 7);
    let report = app
        .post_bytes("/trends/labelled", "topic,label,authors\ncup,trophies,ada bo\nempty,games,\n")
        .await
        .ok();
    assert_eq!((&report["updated"], &report["errors"][0]["line"]), (&json!(1), &json!(3)));
    let bad_tweet = json!({"topic": "t", "label": "l", "tweets": ["fine", {"id": "1"}]});
    assert!(
        app.post("/trends/labelled", bad_tweet).await.problem(422, "no_good_records").contains("`tweets[1]`")
    );

    app.delete("/trends/labelled").await.problem(400, "invalid_parameter");
    assert_eq!(app.delete("/trends/labelled?label=transit").await.ok()["deleted"], 4);
    let left = app.items("/trends/labelled").await;
    assert_eq!(
        (left.len(), &left[0]),
        (3, &json!({"topic": "cup", "day": "", "label": "trophies", "tweets": 0, "authors": 2}))
    );

    let classes = (0..100).map(|at| json!({"topic": at, "label": at, "authors": ["ada"]}));
    app.post("/trends/labelled", classes.collect()).await.problem(413, "too_many_items");
    assert_eq!(app.delete("/trends/labelled?all=true").await.ok()["deleted"], 3);
}

#[tokio::test]
async fn a_follower_graph_ranks_a_trends_authors() {
    let app = trending().await;
    let report =
        app.post_bytes("/follows", "follower,followed\nfan1,@Fan5\nfan2,fan5\nfan2,FAN5\nfan3,\n").await.ok();
    assert_eq!(["inserted", "duplicates", "rejected"].map(|count| &report[count]), [2, 1, 1]);
    let leader = async || app.column("/trends?covered=false", "top_authors").await[0][0].clone();
    assert_eq!(leader().await["author"], "fan5");
    app.delete("/follows").await.expect(204);
    assert_eq!(leader().await["influence"], 0.125);
}

#[tokio::test]
async fn deleted_tweets_and_authors_leave_the_labelled_trends_the_follows_and_the_models() {
    let app = trending().await;
    let own = [
        with(tweet("only-here", "penalty"), json!({"author": "Fan1", "author_id": "77"})),
        tweet("fan3", "penalty"),
    ];
    let trends = json!([
        {"topic": "cup", "label": "games", "tweets": own, "authors": {"fan1": 3, "someone": 1}},
        {"topic": "bus", "label": "transit", "tweets": ["tram"], "authors": ["rider1"]},
    ]);
    app.post("/trends/labelled", trends.clone()).await.ok();
    app.post(
        "/follows",
        json!([{"follower": "fan1", "followed": "a"}, {"follower": "b", "followed": "fan1"}]),
    )
    .await
    .ok();
    let by_network = async || app.column("/trends?covered=false", "category").await[0]["by_network"].clone();
    assert_eq!(
        by_network().await["similar"],
        json!([{"topic": "cup", "label": "games", "shared_authors": 2}])
    );

    assert_eq!(app.post("/deletions", json!({"ids": ["fan3"], "author": "77"})).await.ok()["deleted"], 3);
    assert_eq!(by_network().await, json!(null));
    assert_eq!(app.column("/trends/labelled", "authors").await, [1, 1]);
    let follows = sqlx::query("SELECT FROM follows")
        .fetch_all(&mut app.database.as_ref().unwrap().connect().await)
        .await;
    assert_eq!(follows.unwrap().len(), 0);
    app.post("/trends/labelled", trends).await.ok();
    assert_eq!(app.column("/trends/labelled", "tweets").await, [1, 0]);
}

#[tokio::test]
async fn an_article_that_is_written_days_later_covers_a_trend() {
    let app = trending().await;
    let later = |id: &str, title: &str| json!({"id": id, "url": format!("https://a.example/{id}"), "title": title, "published_at": day(14)});
    let articles = [
        later("final", "Goalkeeper saves a penalty to win the football final"),
        later("fine", "Penalty for late tax returns"),
    ];
    app.load(&articles, &[]).await;
    assert_eq!(app.counted("final").await, "|");
    let covering = &app.items("/trends").await[1]["articles"];
    assert_eq!(Vec::from_iter(covering.as_array().unwrap().iter().map(|article| &article["id"])), ["final"]);
}
