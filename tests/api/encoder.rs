use std::sync::{Arc, Mutex};

use axum::http::{HeaderMap, Uri};
use newsecho::encoder::form::Form;
use newsecho::encoder::hub::{DEFAULT_ENCODER, encoder_folder};
use newsecho::encoder::source::EncoderSource;
use newsecho_core::learn::vector::dot;
use serde_json::{Value, json};

use crate::app::TestApp;
use crate::app::story::{article, chat, tweet};
use crate::classifiers::{examples, trained};
use crate::comments::{ELSEWHERE, REACTION, comment};
use crate::languages::{ON_THE_QUAKE, quake};

/// The default encoder's folder.
pub async fn downloaded() -> String {
    encoder_folder(DEFAULT_ENCODER, Form::Onnx).await.unwrap().to_str().unwrap().to_owned()
}

async fn encoder_state(app: &TestApp) -> Value {
    app.wait_for("/status", |status| status["encoder"] != "loading" && status["vectors_pending"] == 0).await
}

#[tokio::test]
#[ignore = "downloads the encoder"]
async fn vectors_agree_with_those_of_onnx_runtime() {
    let folder = downloaded().await;
    let encoder = EncoderSource::Folder(folder.into()).open(Form::Onnx).await.unwrap().unwrap();
    for reference in serde_json::from_str::<Vec<Value>>(include_str!("reference_vectors.json")).unwrap() {
        let expected: Vec<f32> = serde_json::from_value(reference["vector"].clone()).unwrap();
        let cosine = dot(&encoder.encode(&[reference["text"].as_str().unwrap()]).unwrap()[0], &expected);
        assert!(cosine > 0.99, "{cosine} for {}", reference["text"]);
    }
}

#[tokio::test]
#[ignore = "downloads the encoder"]
async fn stored_vectors_find_a_paraphrase_in_english_and_in_turkish() {
    let folder = downloaded().await;
    let mut app = TestApp::with_options(&["--encoder", &folder]).await;
    let bread =
        json!({"id": "bread", "url": "https://a.example/bread", "title": "Bakers protest flour tariff"});
    let turkish =
        json!({"id": "tr", "url": "https://a.example/tr", "title": "Tramvay viyadükte raydan çıktı"});
    app.load(&[article(), bread, turkish], &[]).await;
    let claims =
        json!({"texts": ["Streetcar jumps its tracks atop a bridge", "Viyadükte tramvay raydan çıkmış"]});
    assert_eq!(encoder_state(&app).await["encoder"], "ready");
    let before = app.post("/verify", claims.clone()).await.ok();
    for (result, (id, used_encoder)) in
        before["results"].as_array().unwrap().iter().zip([("tram", true), ("tr", true)])
    {
        let best = &result["articles"][0];
        assert_eq!((&best["id"], &best["used_encoder"]), (&json!(id), &json!(used_encoder)));
    }
    app.restart().await;
    let status = app.wait_for("/status", |status| status["encoder"] == "ready").await;
    assert_eq!(status["vectors_pending"], 0);
    assert_eq!(app.post("/verify", claims).await.ok(), before);
}

#[tokio::test]
#[ignore = "downloads the encoder"]
async fn classifiers_use_the_encoder_where_there_is_one_and_words_elsewhere() {
    let folder = downloaded().await;
    let with = TestApp::with_options(&["--encoder", &folder]).await;
    let request = json!({"name": "desk", "examples": examples(), "features": ["embeddings"], "algorithm": "linear_svm"});
    with.post("/classifiers", request).await.expect(202);
    assert!(trained(&with, "desk").await["reports_on_words"]["any"].is_object());
    let without = with.beside(&[]).await;
    for (app, classifier, text, label, used_encoder) in [
        (&with, "desk", "Thunderstorms and hail expected", "weather", true),
        (&with, "category", "The goalkeeper parried the spot kick", "sports", true),
        (&without, "desk", "More rain", "weather", false),
    ] {
        let reply =
            app.post(&format!("/classifiers/{classifier}/predict"), json!({"texts": [text]})).await.ok();
        let prediction = &reply["predictions"][0];
        assert_eq!(
            (&prediction["label"], &prediction["used_encoder"]),
            (&json!(label), &json!(used_encoder))
        );
    }
}

#[tokio::test]
async fn without_its_encoder_the_server_says_so_and_works_on_words() {
    let cache = tempfile::tempdir().unwrap();
    let home = format!("HF_HUB_CACHE={}", cache.path().display());
    let app = TestApp::with_options(&["--encoder", "a/b", &home, "HF_HUB_OFFLINE=1"]).await;
    let status = encoder_state(&app).await;
    assert_eq!(status["encoder"], "failed");
    assert!(status["encoder_problem"].as_str().unwrap().contains("HF_HUB_OFFLINE"), "{status}");
    assert!(app.process.log().contains("words alone"));
    let reply = app.post("/classifiers/good-bad/predict", json!({"texts": ["Fire kills three"]})).await.ok();
    assert_eq!((&reply["encoder"], &reply["predictions"][0]["label"]), (&json!("failed"), &json!("bad")));
}

#[tokio::test]
async fn a_model_is_downloaded_once_into_the_hubs_layout() {
    let asked = Arc::new(Mutex::new(Vec::new()));
    let log = asked.clone();
    let hub = axum::Router::new().fallback(move |uri: Uri, headers: HeaderMap| async move {
        assert_eq!(headers["authorization"], "Bearer hf_example");
        log.lock().unwrap().push(uri.path().to_owned());
        let files = ["tokenizer.json", "onnx/model.onnx", "README.md"].map(|name| json!({"rfilename": name}));
        json!({"sha": "c0ffee", "siblings": files}).to_string()
    });
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let endpoint = format!("HF_ENDPOINT=http://{}/", listener.local_addr().unwrap());
    tokio::spawn(axum::serve(listener, hub).into_future());
    let folder = tempfile::tempdir().unwrap();
    let home = format!("HF_HOME={}", folder.path().display());
    let options = [
        "--encoder",
        "a/b",
        &endpoint,
        &home,
        "HF_HUB_CACHE=",
        "HF_HUB_OFFLINE=",
        "HF_TOKEN=hf_example",
        "NO_PROXY=127.0.0.1",
    ];
    let mut app = TestApp::with_options(&options).await;
    encoder_state(&app).await;
    app.restart().await;

    let problem = encoder_state(&app).await["encoder_problem"].to_string();
    assert!(problem.contains("not a WordPiece or Unigram tokenizer"), "{problem}");
    let expected = [
        "/api/models/a/b/revision/main",
        "/a/b/resolve/c0ffee/tokenizer.json",
        "/a/b/resolve/c0ffee/onnx/model.onnx",
    ];
    assert_eq!(*asked.lock().unwrap(), expected);
    let repository = folder.path().join("hub/models--a--b");
    assert_eq!(std::fs::read_to_string(repository.join("refs/main")).unwrap(), "c0ffee");
    assert!(repository.join("snapshots/c0ffee/onnx/model.onnx").exists());
}

#[tokio::test]
#[ignore = "downloads the encoder"]
async fn counts_made_on_words_are_made_again_with_the_encoder_before_they_are_settled() {
    let mut app = TestApp::new().await;
    app.load(
        &[article()],
        &[tweet("t", "Streetcar jumped the tracks on Larkspur Viaduct overnight"), chat("c")],
    )
    .await;
    let request = json!({"article": "tram", "tweets": ["t"], "explain": true});
    assert_eq!(
        app.post("/score", request.clone()).await.ok()["scores"][0]["explanation"]["meaning"]["own"],
        0.0
    );
    app.options = vec!["--encoder".into(), downloaded().await];
    app.restart().await;
    app.settle().await;
    let score = &app.post("/score", request).await.ok()["scores"][0];
    assert_ne!(score["explanation"]["meaning"]["own"], 0.0);
    assert_eq!(app.column("/articles/tram/tweets", "score").await, [score["own"].clone()]);
}

#[tokio::test]
#[ignore = "downloads the encoders"]
async fn checkpoints_agree_with_hugging_faces_transformers() {
    let references: Vec<Value> = serde_json::from_str(include_str!("reference_checkpoints.json")).unwrap();
    for of_model in references.chunk_by(|a, b| a["model"] == b["model"]) {
        let source = EncoderSource::Hub(of_model[0]["model"].as_str().unwrap().into());
        let encoder = source.open(Form::Checkpoint).await.unwrap().unwrap();
        let texts = Vec::from_iter(of_model.iter().map(|reference| reference["text"].as_str().unwrap()));
        for (vector, reference) in encoder.encode(&texts).unwrap().iter().zip(of_model) {
            let cosine =
                dot(vector, &serde_json::from_value::<Vec<f32>>(reference["vector"].clone()).unwrap());
            assert!(cosine > 0.999, "{cosine} for {}", reference["text"]);
        }
    }
}

#[tokio::test]
#[ignore = "downloads the encoders"]
async fn the_multilingual_encoder_is_left_alone_until_other_languages_are_more_than_strays() {
    let app = TestApp::with_options(&["--encoder", &downloaded().await]).await;
    let [english, spanish, russian] = ON_THE_QUAKE.map(|(id, text)| tweet(id, text));
    let chatter = Vec::from_iter((0..12).map(|at| chat(&format!("c{at}"))));
    app.load(&[quake()], &[chatter, vec![english, spanish]].concat()).await;
    assert_eq!(encoder_state(&app).await["multilingual_encoder"], "unused");
    app.load(&[], &[russian]).await;
    assert_eq!(app.get("/status").await.ok()["multilingual_encoder"], "ready");
    let score = &app
        .post("/score", json!({"article": "quake", "tweets": ["ru"], "explain": true}))
        .await
        .ok()["scores"][0];
    assert!(score["kind"] == "related" && score["explanation"]["meaning"]["own"] != 0.0, "{score}");
    let texts =
        json!({"texts": ["Un incendio mata a tres obreros", "Die Mannschaft gewinnt endlich den Pokal"]});
    let tones = app.post("/classifiers/good-bad/predict", texts).await.ok()["predictions"].take();
    assert_eq!((&tones[0]["label"], &tones[1]["label"]), (&json!("bad"), &json!("good")));
}

#[tokio::test]
#[ignore = "downloads the encoder"]
async fn without_the_multilingual_encoder_counts_settle_on_words_and_the_status_says_why() {
    let empty = tempfile::tempdir().unwrap();
    let options =
        ["--encoder", &downloaded().await, "--multilingual-encoder", empty.path().to_str().unwrap()];
    let app = TestApp::with_options(&options).await;
    app.load(&[quake()], &ON_THE_QUAKE.map(|(id, text)| tweet(id, text))).await;
    let status = encoder_state(&app).await;
    assert!(
        status["multilingual_encoder_problem"].as_str().unwrap().contains("model.safetensors"),
        "{status}"
    );
    assert_eq!(app.get("/articles/quake/popularity").await.ok()["total"], 3);
}

#[tokio::test]
#[ignore = "downloads the encoder"]
async fn comments_are_judged_by_their_meaning() {
    let app = TestApp::with_options(&["--encoder", &downloaded().await]).await;
    app.load(&[article()], &[]).await;
    for (text, relevant) in [
        (REACTION, true),
        ("Streetcars need proper maintenance or this keeps happening", true),
        (ELSEWHERE, false),
        ("Get rich now, visit my page", false),
    ] {
        assert_eq!(comment(&app, text).await["relevant"], relevant, "{text}");
    }
}
