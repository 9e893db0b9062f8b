use serde_json::{Value, json};

use crate::app::TestApp;
use crate::app::story::{day, tweet};

pub fn quake() -> Value {
    json!({"id": "quake", "url": "https://daily.example/quake", "published_at": day(10),
        "title": "Strong earthquake kills seven in northern Italy",
        "body": "A strong earthquake killed seven people in northern Italy on Sunday. Churches and factories collapsed near Modena."})
}

pub const ON_THE_QUAKE: [(&str, &str); 3] = [
    ("en", "Seven dead after a strong earthquake in northern Italy"),
    ("es", "Siete muertos por un fuerte terremoto en el norte de Italia"),
    ("ru", "На севере Италии произошло сильное землетрясение, погибли семь человек"),
];

async fn score(app: &TestApp, article: &str, text: &str) -> Value {
    app.post("/score", json!({"article": article, "texts": [text], "explain": true})).await.ok()["scores"][0]
        .take()
}

#[tokio::test]
async fn posts_in_other_languages_count_by_their_translation_and_are_split_by_language() {
    let app = TestApp::new().await;
    let mut tweets = Vec::from_iter(ON_THE_QUAKE.map(|(id, text)| tweet(id, text)));
    tweets.push(tweet("soup", "La sopa de lentejas de mi abuela es la mejor del norte"));
    app.load(&[quake()], &tweets).await;
    let popularity = app.get("/articles/quake/popularity").await.ok();
    assert_eq!(popularity["by_language"], json!({"en": 1, "es": 1, "ru": 1}), "{popularity}");
    let terms = score(&app, "quake", ON_THE_QUAKE[2].1).await["terms"].to_string();
    assert!(terms.contains("землетрясение"), "{terms}");
}

#[tokio::test]
async fn function_words_are_no_evidence() {
    let app = TestApp::new().await;
    let article = json!({"id": "pl", "url": "https://a.example/pl", "title": "Rząd nie zgodził się na to, aby podatki były wyższe",
        "body": "Jak się okazuje, rząd nie zgodził się na to, aby podatki dla firm były wyższe niż w tym roku."});
    app.load(&[article], &[]).await;
    assert_eq!(
        score(&app, "pl", "Jak się okazuje, to nie były dla nas wakacje, ale było lepiej niż w tym roku")
            .await["relevant"],
        false
    );
    assert_eq!(
        score(&app, "pl", "Nie będzie wyższych podatków dla firm, rząd się nie zgodził").await["relevant"],
        true
    );
}

#[tokio::test]
async fn a_language_without_lists_is_judged_by_names_until_its_posts_have_taught_its_common_words() {
    let app = TestApp::new().await;
    let article = json!({"id": "sq", "url": "https://a.example/sq", "language": "sq", "published_at": day(10),
        "title": "Qeveria rrit taksat e bizneseve në Shkodër",
        "body": "Qeveria vendosi sepse gjithashtu ndërsa megjithatë taksat e bizneseve në Shkodër duhen rritur."});
    app.load(&[article], &[]).await;
    let (everyday, unnamed) =
        ("sepse gjithashtu ndërsa megjithatë duhen", "Qeveria vendosi rrit taksat e bizneseve");
    let cold = score(&app, "sq", everyday).await;
    assert_eq!((&cold["relevant"], &cold["caveat"]), (&json!(false), &json!("unknown_language")));
    assert_eq!(score(&app, "sq", &format!("{unnamed} në Shkodër")).await["relevant"], true);

    let chat = |at| json!({"id": format!("c{at}"), "text": format!("{everyday} {at}"), "language": "sq", "created_at": day(10)});
    app.load(&[], &Vec::from_iter((1000..1250).map(chat))).await;
    let learned = score(&app, "sq", everyday).await;
    assert!(learned["score"] == 0.0 && learned["caveat"] != "unknown_language", "{learned}");
    assert_eq!(app.get("/articles/sq/popularity").await.ok()["total"], 0);
}
