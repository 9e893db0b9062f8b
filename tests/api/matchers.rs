use serde_json::json;

use crate::app::TestApp;
use crate::app::story::{TITLE, article, chat, talk};

#[tokio::test]
async fn every_method_trains_counts_and_survives_a_restart() {
    let mut app = TestApp::new().await;
    app.load(&[article()], &[talk("talk"), chat("soup")]).await;
    let mut scored = Vec::new();
    for method in ["similarity", "naive_bayes", "svm", "adtree", "anomaly", "adaptive"] {
        let matcher = app.post("/articles/tram/matchers", json!({"method": method})).await.expect(201);
        assert!(matcher["training_size"].as_u64() > Some(0), "{matcher}");
        assert_eq!(app.counted("tram").await, "| talk", "{method}");
        scored.push(app.post("/score", json!({"article": "tram", "texts": [TITLE]})).await.ok());
        assert_eq!(scored.last().unwrap()["matcher"], matcher["id"]);
    }
    app.restart().await;
    for before in scored {
        assert_eq!(
            app.post("/score", json!({"article": "tram", "texts": [TITLE], "matcher": before["matcher"]}))
                .await
                .ok(),
            before
        );
    }
}

#[tokio::test]
async fn the_active_matcher_decides_the_counts() {
    let app = TestApp::new().await;
    app.load(&[article()], &[talk("talk")]).await;
    let strict = json!({"method": "similarity", "threshold": 1, "activate": false});
    let path = format!(
        "/articles/tram/matchers/{}",
        app.post("/articles/tram/matchers", strict).await.expect(201)["id"].as_str().unwrap()
    );
    assert_eq!(app.counted("tram").await, "| talk");
    assert_eq!(app.post(&format!("{path}/activate"), json!({})).await.ok()["active"], true);
    assert_eq!(app.column("/articles/tram/matchers?limit=1", "active").await, [false, true]);
    assert_eq!(app.counted("tram").await, "|");
    app.delete(&path).await.expect(204);
    assert_eq!(app.counted("tram").await, "| talk");
    app.get(&path).await.problem(404, "unknown_matcher");
    app.delete("/articles/tram/matchers/default").await.problem(409, "built_in_matcher");
}

#[tokio::test]
async fn too_little_to_train_on_says_what_to_add() {
    let app = TestApp::new().await;
    app.load(&[article()], &[]).await;
    let reply =
        app.post("/articles/tram/matchers", json!({"method": "naive_bayes", "training": "tweets"})).await;
    assert!(reply.problem(422, "too_little_to_train").contains("link"));
    assert_eq!(app.column("/articles/tram/matchers", "id").await, ["default"]);
}
