use serde_json::{Value, json};

use crate::app::TestApp;
use crate::app::story::{TITLE, article, chat, link, retweet, talk, tweet};

#[tokio::test]
async fn a_mark_overrides_links_and_matchers_and_survives_retraining() {
    let app = TestApp::new().await;
    app.load(
        &[article()],
        &[
            link("spam"),
            retweet("of-spam", "spam"),
            tweet("oblique", "Walking home, then"),
            retweet("of-oblique", "oblique"),
        ],
    )
    .await;
    let labels = json!([{"tweet": "spam", "relevant": false}, {"tweet": "oblique", "relevant": true}]);
    app.post("/articles/tram/labels", json!({"labels": labels})).await.ok();
    assert_eq!(app.counted("tram").await, "| oblique of-oblique");
    app.post("/articles/tram/matchers", json!({"method": "similarity"})).await.expect(201);
    assert_eq!(app.counted("tram").await, "| oblique of-oblique");
    app.delete("/articles/tram/labels/spam").await.ok();
    assert_eq!(app.counted("tram").await, "of-spam spam | oblique of-oblique");
    assert_eq!(app.items("/articles/tram/labels").await, [labels[1].clone()]);
}

#[tokio::test]
async fn marks_teach_the_built_in_matcher() {
    let app = TestApp::new().await;
    app.load(
        &[article()],
        &[tweet("a", "#Wobblegate commuters stranded"), tweet("b", "More #Wobblegate misery tonight")],
    )
    .await;
    let score = async || {
        app.get("/score?article=tram&text=%23Wobblegate").await.ok()["scores"][0]["score"].as_f64().unwrap()
    };
    assert_eq!(score().await, 0.0);
    for id in ["a", "b"] {
        app.put(&format!("/articles/tram/labels/{id}"), json!({"relevant": true})).await.ok();
    }
    app.settle().await;
    assert!(score().await > 0.0);
}

#[tokio::test]
async fn one_unknown_tweet_refuses_all_the_marks() {
    let app = TestApp::new().await;
    app.load(&[article()], &[chat("a")]).await;
    let labels = json!({"labels": [{"tweet": "a", "relevant": true}, {"tweet": "typo", "relevant": true}]});
    assert!(app.post("/articles/tram/labels", labels).await.problem(404, "unknown_tweet").contains("typo"));
    assert_eq!(app.items("/articles/tram/labels").await, [] as [Value; 0]);
}

#[tokio::test]
async fn only_marks_on_a_random_sample_estimate_precision() {
    let app = TestApp::new().await;
    app.load(&[article()], &Vec::from_iter((0..10).map(|id| talk(&id.to_string())))).await;
    app.put("/articles/tram/labels/0", json!({"relevant": false})).await.ok();
    app.put("/articles/tram/labels/1", json!({"relevant": true})).await.ok();
    assert_eq!(app.get("/articles/tram/popularity").await.ok()["precision"], json!(null));
    for id in [0, 1] {
        app.delete(&format!("/articles/tram/labels/{id}")).await.ok();
    }
    app.settle().await;

    let sample = app.post("/articles/tram/review", json!({"strategy": "random", "size": 4})).await.ok();
    let marks = sample["items"].as_array().unwrap().iter().zip([true, true, true, false]);
    let labels: Vec<_> =
        marks.map(|(tweet, relevant)| json!({"tweet": tweet["id"], "relevant": relevant})).collect();
    app.post("/articles/tram/labels", json!({"labels": labels})).await.ok();
    let precision = &app.get("/articles/tram/popularity").await.ok()["precision"];
    // Wilson's interval for 3 of 4.
    for (field, expected) in [("estimate", 0.75), ("low", 0.3006), ("high", 0.9544)] {
        assert!((precision[field].as_f64().unwrap() - expected).abs() < 1e-3, "{precision}");
    }
}

#[tokio::test]
async fn a_matcher_is_evaluated_on_labels_and_offers_unmarked_tweets() {
    let app = TestApp::new().await;
    let tweets = [
        talk("y1"),
        tweet("y2", &format!("Awful: {TITLE}")),
        chat("n1"),
        tweet("n2", "Rain all week"),
        tweet("open", "Is the Oakhaven line running?"),
    ];
    app.load(&[article()], &tweets).await;
    let path = "/articles/tram/matchers/default/evaluation";
    app.get(path).await.problem(422, "too_few_labels");
    let labels = ["y1", "y2", "n1", "n2"].map(|id| json!({"tweet": id, "relevant": id.starts_with('y')}));
    app.post("/articles/tram/labels", json!({"labels": labels})).await.ok();
    let evaluation = app.get(path).await.ok();
    assert_eq!((&evaluation["auc"], &evaluation["f1"]), (&json!(1.0), &json!(1.0)), "{evaluation}");
    let offered = app.post("/articles/tram/review", json!({})).await.ok();
    assert_eq!(
        Vec::from_iter(offered["items"].as_array().unwrap().iter().map(|tweet| &tweet["id"])),
        ["open"]
    );
}
