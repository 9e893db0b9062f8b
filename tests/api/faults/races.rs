//! Requests that meet each other, or the matching, halfway.

use futures_util::future::join_all;
use serde_json::{Value, json};

use super::file_of;
use crate::app::story::{URL, article, chat, link, talk, with};
use crate::app::{Gate, Reply, TestApp};

#[tokio::test]
async fn the_same_upload_from_two_clients_in_opposite_orders_is_stored_once() {
    let one = TestApp::new().await;
    let other = one.beside(&[]).await;
    let stories = (0..40)
        .map(|id| format!("{}\n", json!({"url": format!("https://a.example/{id}"), "title": "Otters"})));
    let stories: String = stories.chain([article().to_string()]).collect();
    for (path, file, records) in [("/articles/batch", stories, 41), ("/tweets", file_of(0..9000), 9000)] {
        let reversed = Vec::from_iter(file.lines().rev()).join("\n");
        let replies = tokio::join!(one.post_bytes(path, file), other.post_bytes(path, reversed));
        let sum = |count| {
            [&replies.0, &replies.1].map(|reply| reply.ok()[count].as_u64().unwrap()).iter().sum::<u64>()
        };
        assert_eq!((sum("inserted"), sum("duplicates")), (records, records));
    }
    assert_eq!(one.kinds("tram").await.len(), 900);
    assert_eq!(other.get("/status").await.ok()["tweets"], 9000);
}

/// Returns with the article's new matches written, and not committed.
async fn hold_matching(app: &TestApp, tweets: Value) -> Gate {
    let mut gate = Gate::after(app, "INSERT ON matches").await;
    app.post("/tweets", tweets).await.ok();
    gate.reached().await;
    gate
}

#[tokio::test]
async fn what_changes_while_an_article_is_matched_leaves_no_stale_count() {
    let app = TestApp::on_one_postgres().await;
    app.load(&[article()], &[]).await;

    let gate = hold_matching(&app, json!([link("a"), link("gone"), talk("b")])).await;
    app.delete("/tweets/gone").await.expect(204);
    app.post("/articles/tram/matchers", json!({"method": "similarity", "threshold": 1})).await.expect(201);
    drop(gate);
    assert_eq!(app.counted("tram").await, "a |");

    let gate = hold_matching(&app, link("c")).await;
    app.delete("/articles/tram").await.expect(204);
    app.post("/articles", json!({"id": "tram", "url": "https://a.example", "title": "Otters"}))
        .await
        .expect(201);
    drop(gate);
    assert_eq!(app.counted("tram").await, "|");
    let left = sqlx::query_as("SELECT (SELECT count(*) FROM matches), (SELECT count(*) FROM fits)");
    assert_eq!(left.fetch_one(&mut app.connect().await).await.ok(), Some((0_i64, 1_i64)));
}

#[tokio::test]
async fn writers_and_readers_of_one_article_all_at_once_get_no_server_error() {
    let app = TestApp::new().await;
    let tweets = || Value::from_iter((0..8).map(|id| [link, talk, chat][id % 3](&id.to_string())));
    let marks = json!({"labels": [{"tweet": "2", "relevant": true}, {"tweet": "1", "relevant": false}]});
    let moved = with(article(), json!({"url": "https://daily.example/moved", "aliases": [URL]}));
    let client = async |role: usize| {
        for _ in 0..15 {
            let reply: Reply = match role {
                0 => app.post("/articles", article()).await,
                1 => app.post("/articles/batch", moved.clone()).await,
                2 => app.post("/tweets?restore=true", tweets()).await,
                3 => app.post("/deletions", json!({"ids": ["2", "1", "0"]})).await,
                4 => app.post("/articles/tram/labels", marks.clone()).await,
                5 => app.post("/articles/tram/matchers", json!({"method": "adaptive"})).await,
                6 => app.post("/articles/tram/review", json!({"strategy": "random"})).await,
                7 => app.put("/articles/tram/hidden/1", json!({})).await,
                8 => app.get("/articles/tram/popularity").await,
                9 => app.get("/score?article=tram&text=tram").await,
                _ => {
                    app.get("/articles/tram/tweets").await;
                    app.delete("/articles/tram").await
                }
            };
            assert!(reply.status < 500, "client {role}: {}", reply.text);
        }
    };
    join_all((0..11).map(client)).await;
    app.delete("/articles/tram").await;
    app.post("/articles", article()).await.expect(201);
    app.post("/tweets?restore=true", tweets()).await.ok();
    assert_eq!(app.counted("tram").await, "0 3 6 | 1 4 7");
}
