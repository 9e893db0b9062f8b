use reqwest::Method;
use serde_json::{Value, json};

use crate::app::story::with;
use crate::app::{Reply, TestApp};

/// Ten for each of two labels.
pub fn examples() -> Vec<Value> {
    let texts = [
        ("heavy rain", "weather"),
        ("rain and wind", "weather"),
        ("late goal", "sport"),
        ("a goal wins", "sport"),
    ];
    let on = |day| texts.map(|(text, label)| json!({"text": format!("{text} on {day}"), "label": label}));
    ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday"].into_iter().flat_map(on).collect()
}

pub async fn trained(app: &TestApp, name: &str) -> Value {
    let classifier =
        app.wait_for(&format!("/classifiers/{name}"), |classifier| classifier["state"] != "training").await;
    assert_eq!(classifier["state"], "ready", "{classifier}");
    classifier
}

fn desk() -> Value {
    json!({"name": "desk", "examples": examples()})
}

async fn predict(app: &TestApp, name: &str, text: &str) -> Reply {
    app.post(&format!("/classifiers/{name}/predict"), json!({"texts": [text]})).await
}

async fn label(app: &TestApp, name: &str, text: &str) -> Value {
    predict(app, name, text).await.ok()["predictions"][0]["label"].take()
}

#[tokio::test]
async fn a_classifier_is_trained_reported_kept_and_deleted() {
    let mut app = TestApp::new().await;
    app.post("/classifiers", desk()).await.expect(202);
    let classifier = trained(&app, "desk").await;
    let (report, sport) = (&classifier["report"], &classifier["report"]["classes"][0]);
    assert_eq!(report["confusion"], json!([[10, 0], [0, 10]]));
    assert_eq!(
        (&sport["label"], &sport["f1"], &sport["telling_terms"][0]),
        (&json!("sport"), &json!(1.0), &json!("goal"))
    );
    assert_eq!(
        app.post("/classifiers", desk()).await.expect(202),
        classifier,
        "the same request changes nothing"
    );

    app.restart().await;
    assert_eq!(label(&app, "desk", "More rain").await, "weather");
    assert_eq!(
        app.column("/classifiers?limit=2", "name").await,
        ["category", "good-bad", "news", "sentiment", "desk"]
    );
    app.delete("/classifiers/desk").await.expect(204);
    predict(&app, "desk", "More rain").await.problem(404, "unknown_classifier");
    app.delete("/classifiers/desk").await.problem(404, "unknown_classifier");
}

#[tokio::test]
async fn a_spreadsheet_trains_a_classifier_and_its_bad_rows_are_reported() {
    let app = TestApp::new().await;
    let rows = examples()
        .iter()
        .map(|example| format!("{};{}\r\n", example["label"], example["text"]))
        .collect::<String>();
    let request = app
        .request(Method::PUT, "/classifiers/desk?algorithm=naive_bayes&features=tf_idf&columns=label:Konu");
    let reply =
        Reply::of(request.body(format!("\u{FEFF}Konu;Metin\r\n{rows};no label\r\n"))).await.expect(202);
    assert_eq!(
        (&reply["upload"]["inserted"], &reply["upload"]["errors"][0]["line"]),
        (&json!(20), &json!(22))
    );
    let report = trained(&app, "desk").await["report"].take();
    assert_eq!((&report["algorithm"], &report["features"]), (&json!("naive_bayes"), &json!(["tf_idf"])));
}

#[tokio::test]
async fn the_old_model_answers_until_a_worker_has_trained_the_new_one() {
    let api = TestApp::with_options(&["--role", "api"]).await;
    api.post("/classifiers", desk()).await.expect(202);
    predict(&api, "desk", "rain").await.problem(409, "classifier_not_ready");
    let mut worker = api.beside(&["--role", "worker"]).await;
    trained(&api, "desk").await;
    worker.process.kill();

    let renamed = serde_json::from_str(&desk().to_string().replace("weather", "climate")).unwrap();
    assert_eq!(api.post("/classifiers", renamed).await.expect(202)["state"], "training");
    assert_eq!(label(&api, "desk", "rain").await, "weather");
    worker.restart().await;
    trained(&api, "desk").await;
    assert_eq!(label(&api, "desk", "rain").await, "climate");
}

#[tokio::test]
async fn a_training_cut_short_by_sigkill_is_done_again() {
    let mut app = TestApp::new().await;
    let slow = |number| json!({"text": format!("item{number} kind{}", number % 2), "label": format!("{}", number % 2)});
    let request = json!({"name": "slow", "algorithm": "mlp", "features": ["tf_idf"], "examples": Vec::from_iter((0..100).map(slow))});
    app.post("/classifiers", request).await.expect(202);
    let mut database = app.database.as_ref().unwrap().connect().await;
    let is_untouched = "SELECT EXISTS (SELECT FROM jobs WHERE attempts = 0)";
    while sqlx::query_scalar(is_untouched).fetch_one(&mut database).await.unwrap() {}
    app.restart().await;
    trained(&app, "slow").await;
    assert_eq!(label(&app, "slow", "kind1").await, "1");
}

#[tokio::test]
async fn a_model_in_another_format_is_trained_again_unless_that_keeps_killing_the_server() {
    let mut app = TestApp::new().await;
    app.post("/classifiers", desk()).await.expect(202);
    let first = trained(&app, "desk").await;
    app.execute("UPDATE classifiers SET format = 0, model = 'unreadable'").await;
    app.restart().await;
    app.wait_for("/classifiers/desk", |classifier| classifier["trained_at"] != first["trained_at"]).await;
    assert_eq!(label(&app, "desk", "rain").await, "weather");

    let cut_short_five_times = "UPDATE classifiers SET state = 'training'; INSERT INTO jobs (kind, key, argument, lane, attempts)
        SELECT 'training', training, name, 'classifier desk', 5 FROM classifiers ON CONFLICT (kind, key) DO UPDATE SET attempts = 5";
    app.execute(cut_short_five_times).await;
    app.wait_for("/classifiers/desk", |classifier| classifier["state"] == "failed").await;
    app.post("/classifiers", desk()).await.expect(202);
    trained(&app, "desk").await;
}

#[tokio::test]
async fn what_cannot_be_trained_is_refused_at_once_with_the_reason() {
    let app = TestApp::new().await;
    for (change, status, code, cause) in [
        (json!({"examples": examples()[..2]}), 422, "too_little_to_train", "two different labels"),
        (json!({"examples": examples()[..8]}), 422, "too_little_to_train", "`sport` has 4"),
        (json!({"name": "a/b"}), 400, "invalid_field", "`name`"),
        (json!({"name": "news"}), 409, "built_in_classifier", "another name"),
        (json!({"algorithm": "bert"}), 400, "invalid_field", "logistic_regression"),
        (json!({"features": []}), 400, "invalid_field", "`features`"),
        (json!({"features": ["embeddings"]}), 422, "no_encoder", "encoder"),
        (json!({"features": ["embeddings"], "language": "sw"}), 400, "invalid_field", "language"),
        (json!({"features": ["embeddings"], "algorithm": "naive_bayes"}), 400, "invalid_field", "counts"),
    ] {
        let detail = app.post("/classifiers", with(desk(), change)).await.problem(status, code);
        assert!(detail.contains(cause), "{detail}");
    }
    app.delete("/classifiers/news").await.problem(409, "built_in_classifier");
    assert_eq!(app.items("/classifiers").await.len(), 4);
}

#[tokio::test]
async fn the_built_in_classifiers_are_ready_with_their_reports() {
    let app = TestApp::new().await;
    let category = trained(&app, "category").await;
    assert_eq!(category["reports_on_words"]["tr"]["classes"].as_array().unwrap().len(), 18);
    let prediction =
        predict(&app, "sentiment", "Harika olmuş, çok teşekkürler!").await.ok()["predictions"][0].take();
    assert_eq!((&prediction["label"], &prediction["language"]), (&json!("positive"), &json!("tr")));
    let total: f64 =
        prediction["probabilities"].as_object().unwrap().values().filter_map(Value::as_f64).sum();
    assert!((total - 1.0).abs() < 1e-5);
}
