use serde_json::{Value, json};

use crate::app::TestApp;
use crate::classifiers::{examples, trained};
use crate::encoder::downloaded;

async fn prediction(app: &TestApp, text: &str) -> Value {
    app.post("/classifiers/desk/predict", json!({"texts": [text]})).await.ok()["predictions"][0].take()
}

#[tokio::test]
async fn a_transformer_is_refused_without_an_encoder_or_its_embeddings() {
    let app = TestApp::new().await;
    let mut request = json!({"name": "desk", "examples": examples(), "algorithm": "transformer"});
    assert!(
        app.post("/classifiers", request.clone()).await.problem(422, "no_encoder").contains("transformer")
    );
    request["features"] = json!(["tf_idf"]);
    assert!(app.post("/classifiers", request).await.problem(400, "invalid_field").contains("embeddings"));
}

#[tokio::test]
#[ignore = "downloads the encoders"]
async fn a_transformer_shows_its_progress_starts_again_after_a_kill_and_serves_on_other_servers() {
    let folder = downloaded().await;
    let mut app = TestApp::with_options(&["--encoder", &folder]).await;
    let texts = [("Heavy rain and wind", "weather"), ("A late goal wins the match", "sport")];
    let examples = (0..80).flat_map(|day| {
        texts.map(|(text, label)| json!({"text": format!("{text} on day {day}"), "label": label}))
    });
    let request = json!({"name": "desk", "examples": Vec::from_iter(examples), "algorithm": "transformer"});
    app.post("/classifiers", request).await.expect(202);
    app.wait_for("/classifiers/desk", |desk| desk["progress"].as_f64() > Some(0.0)).await;
    app.restart().await;
    let desk = trained(&app, "desk").await;
    assert_eq!((&desk["algorithm"], &desk["progress"]), (&json!("transformer"), &Value::Null));

    let unseen = "Thunderstorms and hail expected";
    let found = prediction(&app, unseen).await;
    assert_eq!((&found["label"], &found["used_encoder"]), (&json!("weather"), &json!(true)));
    assert_eq!(prediction(&app.beside(&["--encoder", &folder]).await, unseen).await, found);
    let on_words = prediction(&app.beside(&[]).await, "A late goal").await;
    assert_eq!((&on_words["label"], &on_words["used_encoder"]), (&json!("sport"), &json!(false)));
}
