use serde_json::json;

use super::{ALLOW_LOOPBACK, Hook, TOKEN};
use crate::app::TestApp;
use crate::app::story::{article, with};

#[tokio::test]
async fn a_faulty_alert_is_refused_with_its_field_named_and_no_secret_repeated() {
    let app = TestApp::with_options(ALLOW_LOOPBACK).await;
    app.load(&[article()], &[]).await;
    let good = json!({"condition": "count", "threshold": 5, "article": "tram"});
    let hook = Hook::on(&app, good.clone()).await;
    for (fault, status, code, named) in [
        (json!({}), 409, "duplicate_alert", "twice"),
        (json!({"threshold": 0}), 400, "invalid_field", "threshold"),
        (json!({"domain": "daily.example"}), 400, "invalid_field", "not both"),
        (json!({"condition": "trend"}), 400, "invalid_field", "article"),
        (json!({"article": "typo"}), 404, "unknown_article", "typo"),
        (json!({"secret": TOKEN}), 400, "invalid_field", "whsec_"),
        (json!({"webhook": format!("ftp://127.0.0.1/{TOKEN}")}), 400, "invalid_url", "http"),
    ] {
        let alert = with(with(good.clone(), json!({"webhook": hook.webhook})), fault);
        let detail = app.post("/alerts", alert).await.problem(status, code);
        assert!(detail.contains(named) && !detail.contains(TOKEN), "{detail}");
    }
    let guarded = app.beside(&[]).await;
    let alert = json!({"condition": "count", "threshold": 1, "webhook": hook.webhook});
    assert!(guarded.post("/alerts", alert).await.problem(400, "invalid_url").contains("private"));
    assert_eq!(app.column("/alerts", "article").await, ["tram"]);
}

#[tokio::test]
async fn an_alert_goes_when_it_or_its_article_is_deleted() {
    let app = TestApp::with_options(ALLOW_LOOPBACK).await;
    app.load(&[article()], &[]).await;
    Hook::on(&app, json!({"condition": "speed", "threshold": 5, "article": "tram"})).await;
    let hook = Hook::on(&app, json!({"condition": "trend", "threshold": 5})).await;
    app.delete("/articles/tram").await.expect(204);
    assert_eq!(app.column("/alerts", "condition").await, ["trend"]);
    app.delete(&hook.path("")).await.expect(204);
    app.get(&hook.path("/deliveries")).await.problem(404, "unknown_alert");
}
