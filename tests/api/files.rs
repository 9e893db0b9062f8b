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

#[tokio::test]
async fn a_rounded_parent_costs_only_the_link_to_it_and_is_reported() {
    let app = TestApp::new().await;
    let report = app.post_bytes("/tweets", "id,text,reply_to\n1,Fog,\n2,Again?,1.4991e+18").await.ok();
    assert_eq!([&report["inserted"], &report["rounded_parents"]], [2, 1]);
    assert!(app.get("/tweets/2").await.ok()["reply_to"].is_null());
}

#[tokio::test]
async fn an_edited_tweet_counts_once_in_any_order_and_keeps_its_retweets() {
    let app = TestApp::new().await;
    let ids = ["1772369266000000001", "1772369266000000002"];
    let version = |at: usize| json!({"id": ids[at], "text": format!("Version {at}"), "edit_history_tweet_ids": ids[..=at]});
    app.post("/tweets", version(0)).await.ok();
    app.post("/tweets", json!({"id": "8", "text": "RT", "retweet_of": ids[0]})).await.ok();
    assert_eq!(app.post("/tweets", version(1)).await.ok()["formats"], json!(["Twitter v2"]));
    assert_eq!(app.post("/tweets", version(0)).await.ok()["duplicates"], 1);
    app.post("/tweets", json!({"id": "9", "text": "RT", "retweet_of": ids[0]})).await.ok();
    for (id, status) in [(ids[0], 404), (ids[1], 200), ("8", 200), ("9", 200)] {
        app.get(&format!("/tweets/{id}")).await.expect(status);
    }
}

#[tokio::test]
async fn an_archives_note_completes_its_tweet() {
    let app = TestApp::new().await;
    let id = newsecho_core::records::first_twitter_id("2024-03-25T21:05:30.4Z".parse().unwrap()).to_string();
    let note = json!({"noteTweet": {"noteTweetId": "5", "createdAt": "2024-03-25T21:05:30Z", "core": {"text": "A long way round"}}});
    assert!(
        app.post("/tweets", note.clone()).await.problem(422, "no_good_records").contains("`tweets.js` first")
    );
    let cut = json!({"tweet": {"id_str": id, "full_text": "A long…", "entities": {}}});
    app.post("/tweets", json!([cut, note])).await.ok();
    app.post("/tweets", cut).await.ok();
    assert_eq!(app.get(&format!("/tweets/{id}")).await.ok()["text"], "A long way round");
}
