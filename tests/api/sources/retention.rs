use serde_json::json;

use super::bluesky::Jetstream;
use super::{following, minutes_ago, wait_for_tweets};
use crate::app::story::{chat, with};

#[tokio::test]
async fn only_collected_posts_that_count_for_nothing_are_dropped_and_totals_stay() {
    let jetstream = Jetstream::start(false).await;
    let mut app = following(jetstream.source()).await;
    let posts =
        [(1, "ada", "link"), (2, "ada", "talk"), (3, "ada", "chat"), (4, "bo", "chat"), (3500, "cy", "chat")];
    let mut listener = jetstream.stream.accept().await;
    listener.send(posts.map(|(seq, author, name)| jetstream.create(seq, author, name)));
    wait_for_tweets(&app, 5).await;
    let collected_too = app.get(&super::tweet_path("at://did:plc:bo/app.bsky.feed.post/chat")).await.ok();
    app.load(&[], &[with(chat("uploaded"), json!({"created_at": minutes_ago(90)})), collected_too]).await;
    let before = app.get("/articles/tram/popularity").await.ok();
    assert_eq!(before["total"], 2);

    app.options.push("--keep-collected=30min".into());
    app.restart().await;
    wait_for_tweets(&app, 5).await;
    assert_eq!(app.get(&super::tweet_path("at://did:plc:ada/app.bsky.feed.post/chat")).await.status, 404);
    app.post("/rebuild", json!({})).await;
    app.settle().await;
    let after = app.get("/articles/tram/popularity").await.ok();
    assert_eq!([&after["total"], &after["timeline"]], [&before["total"], &before["timeline"]]);
}
