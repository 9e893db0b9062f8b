use chrono::{SubsecRound, TimeDelta};
use newsecho_core::records::Time;
use serde_json::{Value, json};

use super::{following, minutes_ago, time, tweet_path, wait_for_tweets};
use crate::app::story::{URL, with};
use crate::app::{Site, Stream, TestApp, parameters};

const VERSION_2: &str = "network.bsky.jetstream.subscribeEvents";

/// `tests/dashboard/lexicons.spec.js` checks these against Bluesky's lexicons.
fn fixture(group: &str, name: &str) -> Value {
    serde_json::from_str::<Value>(include_str!("bluesky.json")).unwrap()[group][name].take()
}

fn post_path(author: &str, key: &str) -> String {
    tweet_path(&format!("at://did:plc:{author}/app.bsky.feed.post/{key}"))
}

/// Its events are numbered, and a second apart.
pub struct Jetstream {
    pub stream: Stream,
    is_version_2: bool,
    pub start: Time,
}

impl Jetstream {
    pub async fn start(is_version_2: bool) -> Self {
        Self { stream: Stream::start().await, is_version_2, start: minutes_ago(60).trunc_subsecs(0) }
    }

    pub fn source(&self) -> Value {
        let path = if self.is_version_2 { format!("/xrpc/{VERSION_2}") } else { "/subscribe".into() };
        json!({"kind": "bluesky", "url": self.stream.url(&path)})
    }

    fn time(&self, seq: i64) -> Time {
        self.start + TimeDelta::seconds(seq)
    }

    fn cursor(&self, seq: i64) -> String {
        if self.is_version_2 { seq } else { self.time(seq).timestamp_micros() }.to_string()
    }

    fn event(&self, seq: i64, author: &str, kind: &str, body: Value) -> Value {
        let did = format!("did:plc:{author}");
        if !self.is_version_2 {
            return json!({"did": did, "time_us": self.time(seq).timestamp_micros(), "kind": kind, kind: body});
        }
        let payload =
            json!({"$type": format!("{VERSION_2}#{kind}"), "seq": seq, "did": did, "time": self.time(seq)});
        json!({"$type": "message", "payload": with(payload, if kind == "commit" { body } else { json!({kind: body}) })})
    }

    /// The fixture of this name, under that key.
    pub fn create(&self, seq: i64, author: &str, name: &str) -> Value {
        self.write(
            seq,
            author,
            "create",
            name,
            with(fixture("records", name), json!({"createdAt": self.time(seq)})),
        )
    }

    fn write(&self, seq: i64, author: &str, operation: &str, key: &str, record: Value) -> Value {
        let collection = record["$type"].as_str().unwrap_or("app.bsky.feed.post");
        self.event(
            seq,
            author,
            "commit",
            json!({"operation": operation, "collection": collection, "rkey": key, "record": record}),
        )
    }
}

async fn linked(app: &TestApp) -> Value {
    app.settle().await;
    app.get("/articles/tram/popularity").await.ok()["linked"].take()
}

#[tokio::test]
async fn a_cut_and_a_kill_lose_and_double_nothing_in_either_version() {
    for is_version_2 in [false, true] {
        let jetstream = Jetstream::start(is_version_2).await;
        let names = ["link", "like", "reply", "like", "quote", "repost", "card", "talk", "chat"];
        let events =
            Vec::from_iter((0..).zip(names).map(|(seq, name)| jetstream.create(seq + 1, "ada", name)));
        let mut app = following(jetstream.source()).await;

        let mut first = jetstream.stream.accept().await;
        assert!(!first.parameters().contains_key("cursor"));
        first.send(&events[..2]);
        drop(first);
        // A replay starts with the event at the cursor.
        let mut second = jetstream.stream.accept().await;
        assert_eq!(second.parameters()["cursor"], jetstream.cursor(2));
        second.send(&events[1..4]);
        app.wait_for(&post_path("ada", "link"), |post| post["engagement"]["likes"] == 2).await;
        app.process.kill();
        app.restart().await;
        let mut third = jetstream.stream.accept().await;
        assert_eq!(third.parameters()["cursor"], jetstream.cursor(4));
        third.send(&events[3..]);

        wait_for_tweets(&app, 7).await;
        let link = app.get(&post_path("ada", "link")).await.ok();
        assert_eq!(link["engagement"]["likes"], 2);
        assert_eq!(app.get(&post_path("ada", "reply")).await.ok()["reply_to"], link["id"]);
        assert_eq!(app.get(&post_path("ada", "quote")).await.ok()["quote_of"], link["id"]);
        let kinds = app.kinds("tram").await;
        let kind = |key: &str| kinds.iter().find(|(id, _)| id.ends_with(key)).map(|(_, kind)| kind.as_str());
        assert_eq!(
            ["/link", "/card", "/repost", "/talk", "/chat"].map(kind),
            [Some("linked"), Some("linked"), Some("linked"), Some("related"), None]
        );
        let source = app.get("/sources/1").await.ok();
        assert_eq!(
            [&source["state"], &source["posts"], &source["gaps"]],
            [&json!("live"), &json!(7), &json!([])]
        );
    }
}

#[tokio::test]
async fn what_cannot_be_replayed_is_a_gap_on_the_source_and_the_timeline() {
    let jetstream = Jetstream::start(true).await;
    let app = following(jetstream.source()).await;
    jetstream.stream.answer(429).await;
    assert!(
        app.wait_for("/sources/1", |source| source["state"] == "retrying").await["last_error"]
            .to_string()
            .contains("429")
    );
    jetstream.stream.accept().await.send([jetstream.create(1, "ada", "link")]);
    assert_eq!(jetstream.stream.answer(400).await.parameters()["cursor"], "1");
    let mut by_time = jetstream.stream.accept().await;
    assert_eq!(by_time.parameters()["cursor"], jetstream.time(1).timestamp_micros().to_string());
    by_time.send([jetstream.create(600, "bo", "link")]);
    wait_for_tweets(&app, 2).await;

    let gaps = json!([{"platform": "bluesky", "from": jetstream.time(1), "to": jetstream.time(600)}]);
    for path in ["/sources/1", "/articles/tram/popularity"] {
        assert_eq!(app.get(path).await.ok()["gaps"], gaps);
    }
}

#[tokio::test]
async fn odd_events_are_skipped_false_times_are_replaced_and_edits_update() {
    let jetstream = Jetstream::start(false).await;
    let app = following(jetstream.source()).await;
    let chat = |fields| with(fixture("records", "chat"), fields);
    let mut listener = jetstream.stream.accept().await;
    listener.send(["{", "[]", ""]);
    listener.send([
        jetstream.write(1, "ada", "create", "number", json!(5)),
        jetstream.write(2, "ada", "create", "nul", chat(json!({"text": "A\0B"}))),
        jetstream.write(3, "ada", "create", "future", chat(json!({"createdAt": "2999-01-01T00:00:00Z"}))),
        jetstream.write(4, "ada", "create", "past", chat(json!({"createdAt": "2009-01-01T00:00:00Z"}))),
        jetstream.event(5, "ada", "novelty", json!({})),
        jetstream.create(6, "ada", "link"),
    ]);
    wait_for_tweets(&app, 4).await;
    for (key, seq) in [("future", 3), ("past", 4)] {
        assert_eq!(time(&app.get(&post_path("ada", key)).await.ok()["created_at"]), jetstream.time(seq));
    }
    assert_eq!([&app.get("/sources/1").await.ok()["skipped"], &linked(&app).await], [4, 1]);

    listener.send([jetstream.write(900, "ada", "update", "link", chat(json!({"text": "Never mind"})))]);
    let edited = app.wait_for(&post_path("ada", "link"), |post| post["text"] == "Never mind").await;
    assert_eq!((time(&edited["created_at"]), linked(&app).await), (jetstream.time(6), json!(0)));
}

#[tokio::test]
async fn a_post_that_the_database_refuses_is_skipped_and_a_fault_that_refuses_all_loses_none() {
    let jetstream = Jetstream::start(true).await;
    let app = following(jetstream.source()).await;
    app.execute("ALTER TABLE tweets ADD CONSTRAINT fault CHECK (false)").await;
    let events = [
        jetstream.create(1, "ada", "link"),
        jetstream.create(2, "bo", "chat"),
        jetstream.create(3, "cy", "link"),
    ];
    let mut first = jetstream.stream.accept().await;
    first.send(&events);
    app.wait_for("/sources/1", |source| source["state"] == "retrying").await;
    app.execute(
        "ALTER TABLE tweets DROP CONSTRAINT fault; ALTER TABLE tweets ADD CHECK (id NOT LIKE '%chat')",
    )
    .await;
    let mut second = jetstream.stream.accept().await;
    assert!(!second.parameters().contains_key("cursor"));
    second.send(&events);
    app.wait_for("/sources/1", |source| source["posts"] == 2 && source["skipped"] == 1).await;
}

#[tokio::test]
async fn deleted_posts_and_those_of_accounts_that_left_are_gone() {
    let jetstream = Jetstream::start(false).await;
    let app = following(jetstream.source()).await;
    let mut listener = jetstream.stream.accept().await;
    listener.send(
        (1..).zip(["ada", "bo", "cy", "di", "ed"]).map(|(seq, author)| jetstream.create(seq, author, "link")),
    );
    listener.send([jetstream.create(6, "fay", "repost")]);
    wait_for_tweets(&app, 6).await;
    listener.send([jetstream.write(7, "ada", "delete", "link", Value::Null)]);
    let statuses = [("bo", "deleted"), ("cy", "deactivated"), ("di", "takendown"), ("ed", "throttled")];
    listener.send((8..).zip(statuses).map(|(seq, (author, status))| {
        jetstream.event(seq, author, "account", json!({"active": false, "status": status}))
    }));
    wait_for_tweets(&app, 1).await;
    assert_eq!(app.counted("tram").await, "at://did:plc:ed/app.bsky.feed.post/link |");
}

#[tokio::test]
async fn counted_posts_get_handles_and_the_embed_leaves_out_who_opted_out() {
    let (jetstream, api) = (Jetstream::start(false).await, Site::start().await);
    api.serve("/xrpc/app.bsky.actor.getProfiles", |_| {
        fixture("replies", "app.bsky.actor.getProfiles").to_string()
    });
    api.serve("/xrpc/app.bsky.feed.searchPosts", |request| {
        assert_eq!(parameters(request)["q"], URL);
        fixture("replies", "app.bsky.feed.searchPosts").to_string()
    });
    let app = following(with(jetstream.source(), json!({"api_url": api.url("/")}))).await;
    let mut listener = jetstream.stream.accept().await;
    listener.send([jetstream.create(1, "ada", "link"), jetstream.create(2, "bo", "talk")]);
    wait_for_tweets(&app, 3).await;
    app.wait_for(&post_path("bo", "talk"), |post| post["author"] == "bo.example.com").await;
    let authors = |embed: &Value| {
        Vec::from_iter(embed["posts"].as_array().unwrap().iter().map(|post| post["author"].clone()))
    };
    let embed = format!("/embed?url={URL}");
    app.wait_for(&embed, |embed| authors(embed) == ["cy.example.com", "ada.example.com"]).await;

    listener.send([jetstream.create(3, "ada", "hidden")]);
    assert_eq!(app.wait_for(&embed, |embed| authors(embed) == ["cy.example.com"]).await["total"], 3);
}

#[tokio::test]
async fn another_server_takes_over_and_gives_up_a_silent_connection() {
    let jetstream = Jetstream::start(true).await;
    let mut holder = following(jetstream.source()).await;
    let mut first = jetstream.stream.accept().await;
    let other = holder.beside(&[Site::ALLOWED]).await;
    first.send([jetstream.create(1, "ada", "link")]);
    wait_for_tweets(&other, 1).await;
    assert_eq!(other.number("SELECT turn FROM sources").await, 1);
    holder.process.kill();

    let silent = jetstream.stream.accept().await;
    assert_eq!(silent.parameters()["cursor"], "1");
    jetstream.stream.accept().await.send([jetstream.create(2, "bo", "link")]);
    wait_for_tweets(&other, 2).await;
    assert!(other.get("/sources/1").await.ok()["last_error"].to_string().contains("silent"));
}
