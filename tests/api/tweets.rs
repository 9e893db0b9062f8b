use reqwest::Method;
use serde_json::{Value, json};

use crate::app::story::{chat, day, tweet, with};
use crate::app::{Reply, TestApp};

fn outcome(report: &Value) -> [u64; 5] {
    ["received", "inserted", "updated", "duplicates", "rejected"].map(|count| report[count].as_u64().unwrap())
}

#[tokio::test]
async fn a_tweet_reads_back_as_it_was_sent() {
    let app = TestApp::new().await;
    let whole = json!({
        "id": "at://did:plc:x/post/1", "text": "Çığ \\ \t düştü\n'); --", "author": "reader", "author_id": "12",
        "created_at": "1969-07-20T20:17:40.123456Z", "urls": ["https://a.example/1", "https://a.example/2"],
        "retweet_of": "2", "reply_to": "3", "quote_of": "4", "language": "tr", "platform": "twitter",
        "permalink": "https://a.example/p", "mentions": ["m"], "hashtags": ["h"], "engagement": {"likes": 4000000000_u32},
    });
    app.load(&[], std::slice::from_ref(&whole)).await;
    assert_eq!(app.get("/tweets/at%3A%2F%2Fdid%3Aplc%3Ax%2Fpost%2F1").await.ok(), whole);
}

#[tokio::test]
async fn a_bad_record_never_costs_the_good_ones() {
    let app = TestApp::new().await;
    let file = format!("{}\n{{\"id\": \"2\"}}\n{}\n{}\n", chat("1"), chat("3"), chat("3"));
    let report = app.post_bytes("/tweets", file.clone()).await.ok();
    assert_eq!(outcome(&report), [4, 2, 0, 1, 1]);
    assert_eq!(
        (&report["errors"][0]["line"], &report["errors"][0]["code"]),
        (&json!(2), &json!("missing_text"))
    );
    assert_eq!(outcome(&app.post_bytes("/tweets", file).await.ok()), [4, 0, 0, 3, 1]);
    app.post("/tweets", json!([{"id": "5", "text": ""}])).await.problem(422, "no_good_records");
}

#[tokio::test]
async fn an_update_keeps_the_fields_left_out_and_the_whole_text() {
    let app = TestApp::new().await;
    app.load(&[], &[tweet("1", "The whole of a rather long text")]).await;
    let cut = app.post("/tweets", json!({"id": "1", "text": "The whole of a ra…"})).await.ok();
    assert_eq!(outcome(&cut), [1, 0, 0, 1, 0]);
    assert_eq!(outcome(&app.post("/tweets", json!({"id": 1, "text": "Edited"})).await.ok()), [1, 0, 1, 0, 0]);
    let stored = app.get("/tweets/1").await.ok();
    assert_eq!((&stored["text"], &stored["created_at"]), (&json!("Edited"), &json!(day(11))));
    assert_eq!(app.get("/status").await.ok()["tweets"], 1);
}

#[tokio::test]
async fn one_known_id_among_many_new_ones_is_found() {
    let app = TestApp::new().await;
    app.load(&[], &[chat("0101")]).await;
    let many: Vec<_> = (0..5000).map(|id| chat(&format!("{id:04}"))).collect();
    let (first, second) =
        tokio::join!(app.post("/tweets", many.clone().into()), app.post("/tweets", many.into()));
    let (first, second) = (outcome(&first.ok()), outcome(&second.ok()));
    assert_eq!((first[1] + second[1], first[3] + second[3]), (4999, 5001));
    assert_eq!(app.get("/status").await.ok()["tweets"], 5000);
}

#[tokio::test]
async fn a_deleted_tweet_stays_deleted_unless_restored() {
    let app = TestApp::new().await;
    app.load(&[], &[chat("1")]).await;
    app.delete("/tweets/1").await.expect(204);
    assert_eq!(outcome(&app.post("/tweets", chat("1")).await.ok()), [1, 0, 0, 1, 0]);
    app.get("/tweets/1").await.problem(404, "unknown_tweet");
    assert_eq!(outcome(&app.post("/tweets?restore=true", chat("1")).await.ok()), [1, 1, 0, 0, 0]);
}

#[tokio::test]
async fn tweets_are_deleted_by_ids_and_by_author() {
    let app = TestApp::new().await;
    let by = |id, author: &str| with(chat(id), json!({"author": author}));
    app.load(&[], &[by("1", "Leaver"), by("2", "leaver"), by("3", "x"), by("4", "x")]).await;
    assert_eq!(
        app.post("/deletions", json!({"author": "@LEAVER", "ids": [3, "9"]})).await.ok()["deleted"],
        3
    );
    assert_eq!(app.get("/status").await.ok()["tweets"], 1);
    app.get("/tweets/4").await.ok();
}

#[tokio::test]
async fn every_file_of_a_form_is_read() {
    let app = TestApp::new().await;
    let part = |name: &str, content: String| {
        format!(
            "--edge\r\nContent-Disposition: form-data; name=\"file\"; filename=\"{name}\"\r\n\r\n{content}\r\n"
        )
    };
    let form = part("bad.jsonl", json!({"id": "0"}).to_string())
        + &part("a.jsonl", chat("1").to_string())
        + &part("b.csv", "id,text\n2,hello".into())
        + "--edge--\r\n";
    let request =
        app.request(Method::POST, "/tweets").header("content-type", "multipart/form-data; boundary=edge");
    assert_eq!(outcome(&Reply::of(request.body(form)).await.ok()), [3, 2, 0, 0, 1]);
}
