use serde_json::json;

use crate::app::TestApp;
use crate::app::story::{URL, article, tweet, with};

#[tokio::test]
async fn our_own_lists_read_back_unchanged() {
    let app = TestApp::new().await;
    let fields = json!({"urls": [URL, "https://daily.example/a,b"], "platform": "mastodon", "reply_to": "7", "author": "-ayse"});
    let tweets = [
        with(tweet("1", "=1+1; @mert \"çığ\"\r\n'-5 &amp; more"), fields),
        tweet("-2", &format!("@paper {URL}")),
    ];
    app.load(&[with(article(), json!({"language": "en", "aliases": ["https://daily.example/t"]}))], &tweets)
        .await;
    for format in ["csv", "jsonl", "json"] {
        let listed = app.get(&format!("/articles/tram/tweets?format={format}")).await.text;
        assert_eq!(app.post_bytes("/tweets", listed.clone()).await.ok()["duplicates"], 2, "{listed}");
    }
    let listed = app.get("/articles?format=csv").await.text;
    assert_eq!(app.post_bytes("/articles/batch", listed).await.ok()["duplicates"], 1);
}

#[tokio::test]
async fn query_parameters_settle_what_a_file_leaves_open() {
    let app = TestApp::new().await;
    let file = encoding_rs::WINDOWS_1254.encode("No;Söz;Tarih\n1;Çığ düştü;03.04.2024 12:00").0.into_owned();
    let mut query = String::from("/tweets?tz=Europe/Istanbul");
    let steps = [
        ("bad_encoding", "charset=windows-1254"),
        ("missing_column", "columns=text:soz,id:no"),
        ("ambiguous_date", "date_order=dmy"),
    ];
    for (code, parameter) in steps {
        let detail = app.post_bytes(&query, file.clone()).await.problem(400, code);
        assert!(detail.contains(&parameter[..8]), "{detail}");
        query = format!("{query}&{parameter}");
    }
    app.post_bytes(&query, file).await.ok();
    let stored = json!({"id": "1", "text": "Çığ düştü", "created_at": "2024-04-03T09:00:00Z", "urls": []});
    assert_eq!(app.get("/tweets/1").await.ok(), stored);
}
