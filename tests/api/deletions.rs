//! A deleted tweet's words are gone from everywhere.

use std::io::Read;

use flate2::read::GzDecoder;
use serde_json::{Value, json};

use crate::app::TestApp;
use crate::app::story::{TITLE, URL, article, chat, day, link, tweet, with};

const WORD: &str = "zanzibar";
const METHODS: [&str; 6] = ["adaptive", "similarity", "naive_bayes", "svm", "adtree", "anomaly"];
const VIEWS: [&str; 6] = [
    "/articles/tram/tweets",
    "/articles/tram/popularity",
    "/embed?url=https://daily.example/city/tram-derails",
    "/trends",
    "/topics",
    "/news",
];

/// Twelve people use the word, half of them with a link, after a week of chat.
fn crowd() -> Vec<Value> {
    let remarks =
        ["jinx strikes", "curse, honestly", "luck again", "omen perhaps", "spell broken", "hex indeed"];
    let texts = remarks.iter().flat_map(|remark| [URL, TITLE].map(|rest| format!("{WORD} {remark} {rest}")));
    texts.enumerate().map(|(id, text)| tweet(&format!("crowd{id}"), &text)).collect()
}

/// The matchers, views and tables that know the word.
async fn knowing(app: &TestApp) -> Vec<String> {
    app.settle().await;
    let mut knowing = Vec::new();
    for matcher in app.items("/articles/tram/matchers").await {
        let request = json!({"article": "tram", "matcher": matcher["id"], "texts": [WORD]});
        if app.post("/score", request).await.ok()["scores"][0]["score"] != 0.0 {
            knowing.push(matcher["method"].as_str().unwrap().to_owned());
        }
    }
    for view in VIEWS {
        let reply = app.get(view).await;
        assert_eq!(reply.status, 200, "{view}: {}", reply.text);
        knowing.extend(reply.text.contains(WORD).then(|| view.to_owned()));
    }
    let (backup, mut tables) = (app.command(&["backup", "-"]).output().unwrap().stdout, String::new());
    GzDecoder::new(&backup[..]).read_to_string(&mut tables).unwrap();
    knowing.extend(tables.contains(WORD).then(|| "the database".to_owned()));
    knowing
}

#[tokio::test]
async fn deleted_words_leave_every_matcher_view_and_table() {
    let app = TestApp::new().await;
    let usual = (4..=11).flat_map(|on| {
        (0..20).map(move |id| with(chat(&format!("{on}-{id}")), json!({"created_at": day(on)})))
    });
    // So many stay that the deletion is too small to cause a refit by its size.
    let staying = (0..600).map(|id| link(&id.to_string()));
    app.load(&[article()], &Vec::from_iter(usual.chain(staying).chain(crowd()))).await;
    for method in METHODS {
        app.post("/articles/tram/matchers", json!({"method": method, "activate": false})).await.expect(201);
    }
    app.post("/trends/labelled", json!({"topic": "tram", "label": "transit", "tweets": crowd()})).await.ok();
    let before = knowing(&app).await;
    for expected in METHODS.iter().chain(&["/articles/tram/tweets", "/trends", "the database"]) {
        assert!(before.iter().any(|found| found == expected), "{expected} is not among {before:?}");
    }

    let ids = Vec::from_iter(crowd()[1..].iter().map(|tweet| tweet["id"].clone()));
    assert_eq!(app.post("/deletions", json!({"ids": ids, "author": "crowd0"})).await.ok()["deleted"], 12);
    assert_eq!(knowing(&app).await, [""; 0]);
}

#[tokio::test]
async fn retweets_carry_the_text_so_they_go_too_unless_they_are_kept() {
    let app = TestApp::new().await;
    let copy = |id, author: &str, original: &str| {
        with(tweet(id, &format!("RT @{author}: The whole text")), json!({"retweet_of": original}))
    };
    let copies = [
        copy("r1", "a", "a"),
        copy("r2", "x", "unstored"),
        copy("r3", "Leaver", "y"),
        copy("r4", "b", "b"),
        copy("r5", "leaver2", "z"),
    ];
    app.load(&[], &[&[chat("a"), chat("b")], &copies[..]].concat()).await;
    assert_eq!(
        app.post("/deletions", json!({"ids": ["a", "unstored"], "author": "leaver"})).await.ok()["deleted"],
        4
    );
    assert_eq!(app.post("/deletions", json!({"ids": ["b"], "keep_retweets": true})).await.ok()["deleted"], 1);
    app.get("/tweets/r4").await.ok();
    app.get("/tweets/r5").await.ok();
}

#[tokio::test]
async fn either_name_of_an_account_deletes_what_carries_the_other() {
    for name in ["@leaver", "77"] {
        let app = TestApp::new().await;
        let tweets = [
            json!({"id": "both", "text": "one", "author": "Leaver", "author_id": "77"}),
            json!({"id": "handle", "text": "two", "author": "leaver"}),
            json!({"id": "number", "text": "three", "author_id": "77"}),
            json!({"id": "credit", "text": "RT @Leaver: four", "author": "fan"}),
            json!({"id": "other", "text": "RT @leaver2: five", "author": "fan"}),
        ];
        app.load(&[], &tweets).await;
        assert_eq!(app.post("/deletions", json!({"author": name})).await.ok()["deleted"], 4);
        app.get("/tweets/other").await.ok();
    }
}

#[tokio::test]
async fn a_deletion_that_comes_before_its_tweet_keeps_it_out() {
    let app = TestApp::new().await;
    assert_eq!(app.post("/deletions", json!({"ids": ["early"]})).await.ok()["deleted"], 0);
    assert_eq!(app.post("/tweets", json!({"id": "early", "text": "regret"})).await.ok()["duplicates"], 1);
    app.get("/tweets/early").await.problem(404, "unknown_tweet");
}

#[tokio::test]
async fn no_retweet_keeps_or_brings_back_the_text_of_a_deleted_tweet() {
    let app = TestApp::new().await;
    let secret = "My address is 12 Quayside Lane, the one with the green door just past the chandler's and the old lock";
    let original = json!({"id_str": "1", "text": secret, "user": {"screen_name": "Ada"}});
    let by_text = |id, text: &str| tweet(id, &format!("RT @ada: {text}"));
    app.load(
        &[],
        &[
            original.clone(),
            with(by_text("early", secret), json!({"retweet_of": "1"})),
            by_text("bare", secret),
        ],
    )
    .await;
    app.delete("/tweets/1").await.expect(204);
    let late = json!([
        {"id_str": "2", "text": "RT @Ada: My address…", "user": {"screen_name": "ben"}, "retweeted_status": original},
        by_text("cut", &format!("{}…", &secret[..90])),
        by_text("unrelated", "Soup for lunch"),
    ]);
    let report = app.post("/tweets", late).await.ok();
    assert_eq!([&report["inserted"], &report["duplicates"]], [1, 2]);
    assert_eq!(app.get("/status").await.ok()["tweets"], 1);
}

#[tokio::test]
async fn the_notices_in_a_stream_are_obeyed_in_any_order() {
    let app = TestApp::new().await;
    let event = |did: &str, key: &str, operation: &str| {
        let record = (operation == "create").then(|| json!({"text": "Hello"}));
        let commit = json!({"operation": operation, "collection": "app.bsky.feed.post", "rkey": key, "record": record});
        json!({"did": did, "time_us": 1, "kind": "commit", "commit": commit})
    };
    app.load(&[], &["1", "2", "3", "4"].map(chat)).await;
    let stream = json!([
        {"delete": {"status": {"id": 1, "id_str": "1", "user_id": 9}}},
        {"data": {"delete": {"tweet": {"id": "2", "author_id": "9"}, "event_at": day(12)}}},
        {"id": "3", "action": "delete", "reason": "deleted"},
        {"status_withheld": {"id": 4, "user_id": 9, "withheld_in_countries": ["DE"]}},
        {"delete": {"status": {"id_str": "5"}}},
        chat("5"),
        event("did:plc:a", "kept", "create"),
        event("did:plc:a", "gone", "create"),
        event("did:plc:a", "gone", "delete"),
        event("did:plc:b", "gone", "create"),
        {"did": "did:plc:b", "time_us": 2, "kind": "account", "account": {"active": false, "status": "deleted"}},
    ]);
    let report = app.post("/tweets", stream).await.ok();
    assert_eq!([&report["received"], &report["deleted"]], [4, 6]);
    assert_eq!(app.get("/status").await.ok()["tweets"], 2);
    assert_eq!(app.get("/tweets/4").await.ok()["restricted"], true);
}

#[tokio::test]
async fn a_notice_holds_for_a_later_upload_and_when_an_update_is_taken_back() {
    let app = TestApp::new().await;
    let post = |id: &str, likes: u32| json!([{"id": id, "text": "Tram", "likes": likes}]);
    app.post("/tweets", post("1", 1)).await.ok();
    let update = app.post("/tweets", post("1", 2)).await.ok()["upload"].take();
    let notices = json!([{"status_withheld": {"id": 1}}, {"status_withheld": {"id": 2}},
        {"did": "did:plc:gone", "time_us": 1, "kind": "account", "account": {"status": "deleted"}}]);
    app.post("/tweets", notices).await.ok();
    app.delete(&format!("/uploads/{}", update.as_str().unwrap())).await.ok();
    app.post("/tweets", post("2", 1)).await.ok();
    for id in 1..=2 {
        assert_eq!(app.get(&format!("/tweets/{id}")).await.ok()["restricted"], true);
    }
    let late = json!([{"id": "3", "text": "Tram", "author_id": "did:plc:gone"}]);
    assert_eq!(app.post("/tweets", late).await.ok()["inserted"], 0);
}

#[tokio::test]
async fn an_author_leaves_earlier_versions_of_trends_and_originals_that_were_only_retweeted() {
    let app = TestApp::new().await;
    let own = json!({"id": "7", "text": "My aunt from Zanzibar", "author": "robin"});
    let trend = json!({"topic": "tram", "label": "news", "tweets": [own], "authors": {"robin": 2, "kim": 1}});
    app.post("/trends/labelled", trend).await.ok();
    let later = json!({"topic": "tram", "label": "news", "tweets": ["Late again"]});
    let upload = app.post("/trends/labelled", later).await.ok()["upload"].take();
    let retweet = |id: &str| json!([{"id": id, "text": "RT @robin: On board", "retweet_of": "8"}]);
    app.post("/tweets", retweet("9")).await.ok();

    app.post("/deletions", json!({"author": "@robin"})).await.ok();
    assert_eq!(app.post("/tweets", retweet("10")).await.ok()["inserted"], 0);
    app.delete(&format!("/uploads/{}", upload.as_str().unwrap())).await.ok();
    let restored = &app.items("/trends/labelled").await[0];
    assert_eq!([&restored["tweets"], &restored["authors"]], [0, 1]);
}
