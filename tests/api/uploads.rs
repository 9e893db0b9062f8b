//! Files of the wrong kind, and taking an upload back.

use serde_json::{Value, json};

use crate::app::TestApp;
use crate::app::story::{BODY, TITLE, URL, article, link, talk, tweet, with};

async fn upload(app: &TestApp, path: &str, records: Value) -> String {
    format!("/uploads/{}", app.post(path, records).await.ok()["upload"].as_str().unwrap())
}

async fn take_back(app: &TestApp, upload: &str) -> [Value; 3] {
    let undone = app.delete(upload).await.ok();
    ["removed", "restored", "kept"].map(|count| undone[count].clone())
}

#[tokio::test]
async fn a_file_of_the_wrong_kind_is_refused_with_the_right_route() {
    let app = TestApp::new().await;
    app.load(&[article()], &[link("a")]).await;
    let v1 = json!({"id": "tram", "id_str": "tram", "text": "Hello", "user": {"screen_name": "ada"}});
    let package =
        json!({"name": "site", "version": "1.0.0", "description": "Our site", "author": "Web desk"});
    for (path, file, advice) in [
        ("/articles/batch", tweet("tram", "Hello").to_string(), "/tweets"),
        ("/articles/batch", v1.to_string(), "/tweets"),
        ("/articles/batch", "id,text\ntram,Hello".into(), "/tweets"),
        ("/articles/batch", "id,date,tweet\ntram,2020-01-01,Hello".into(), "/tweets"),
        ("/articles/batch", format!("username,text,url\nada,Hello,{URL}"), "/tweets"),
        ("/tweets", with(article(), json!({"id": "a"})).to_string(), "/articles/batch"),
        (
            "/tweets",
            format!("headline,author,content,link\nNews,Ada Lin,It happened,{URL}"),
            "/articles/batch",
        ),
        ("/tweets", package.to_string(), "not look like a post"),
        ("/tweets", json!({"message": "Not Found"}).to_string(), "not look like a post"),
    ] {
        let detail = app.post_bytes(path, file.clone()).await.problem(422, "no_good_records");
        assert!(detail.contains("wrong_kind") && detail.contains(advice), "{file}: {detail}");
    }
    assert_eq!(app.get("/articles/tram").await.ok()["body"], BODY);
    assert_eq!((app.counted("tram").await.as_str(), app.items("/uploads").await.len()), ("a |", 2));

    for (path, file) in [
        ("/articles/batch?columns=body:text", "id,text\ntram,A new body"),
        ("/articles/batch", "url,text\nhttps://a.example/1,A body"),
        ("/tweets", "title,text,url,likes\nA page,Look,https://a.example/1,3"),
        ("/tweets", "message\nHello"),
    ] {
        assert_eq!(app.post_bytes(path, file).await.ok()["rejected"], 0, "{file}");
    }
}

#[tokio::test]
async fn taking_back_removes_what_an_upload_added_and_restores_what_it_changed() {
    let app = TestApp::new().await;
    app.load(&[article()], &[link("a"), link("b")]).await;
    let mistake =
        upload(&app, "/tweets?name=oops.json", json!([tweet("a", "Edited"), link("b"), talk("c")])).await;
    assert_eq!(app.counted("tram").await, "b | c");
    let listed = app.items("/uploads?limit=1").await.remove(0);
    assert_eq!(
        json!([listed["name"], listed["state"], listed["inserted"]]),
        json!(["oops.json", "finished", 1])
    );

    assert_eq!(take_back(&app, &mistake).await, [1, 1, 1]);
    assert_eq!(app.counted("tram").await, "a b |");
    assert_eq!(app.get(&mistake).await.ok()["state"], "taken_back");
    app.load(&[], &[talk("c")]).await;
    assert_eq!(take_back(&app, &mistake).await, [0, 0, 0]);
    assert_eq!(app.counted("tram").await, "a b | c");
    app.delete("/uploads/999").await.problem(404, "unknown_upload");
}

#[tokio::test]
async fn taking_back_an_edit_brings_back_the_version_before_it() {
    let (app, ids) = (TestApp::new().await, ["1499114751783497701", "1499114751783497702"]);
    let version = |at: usize| json!({"id": ids[at], "text": format!("Version {at}"), "edit_history_tweet_ids": ids[..=at]});
    upload(&app, "/tweets", version(0)).await;
    let edit = upload(&app, "/tweets", version(1)).await;
    assert_eq!(app.items("/tweets").await[0]["text"], "Version 1");
    take_back(&app, &edit).await;
    let stored = app.items("/tweets").await;
    assert_eq!((stored.len(), &stored[0]["text"]), (1, &json!("Version 0")));

    let edit = upload(&app, "/tweets", version(1)).await;
    app.delete(&format!("/tweets/{}", ids[1])).await.expect(204);
    take_back(&app, &edit).await;
    assert_eq!(app.get("/status").await.ok()["tweets"], 0);
}

#[tokio::test]
async fn a_record_stays_until_every_upload_that_held_it_is_taken_back() {
    for order in [[0, 1, 2], [2, 1, 0], [1, 0, 2], [1, 2, 0]] {
        let (app, mut uploads) = (TestApp::new().await, Vec::new());
        let texts = ["First", "Second", "Third"];
        for text in texts {
            uploads.push(upload(&app, "/tweets", tweet("a", text)).await);
        }
        for (step, &taken) in order.iter().enumerate() {
            take_back(&app, &uploads[taken]).await;
            let latest_left = order[step + 1..].iter().max().map(|&at| texts[at]);
            assert_eq!(app.get("/tweets/a").await.json()["text"], json!(latest_left), "{order:?}");
        }
    }
}

#[tokio::test]
async fn articles_are_taken_back_with_their_addresses_unless_they_were_saved_since() {
    let app = TestApp::new().await;
    app.load(&[article()], &[link("a"), tweet("b", "See https://daily.example/moved")]).await;
    let records = json!([
        {"id": "tram", "url": "https://daily.example/moved", "title": "Wrong"},
        {"id": "stray", "url": "https://daily.example/stray", "title": "Stray"},
        {"id": "edited", "url": "https://daily.example/edited", "title": "Draft"},
    ]);
    let mistake = upload(&app, "/articles/batch", records).await;
    app.post("/articles", json!({"id": "edited", "title": "Final"})).await.ok();
    assert_eq!(app.counted("tram").await, "a b |");
    assert_eq!(take_back(&app, &mistake).await, [1, 1, 0]);
    assert_eq!(app.column("/articles", "title").await, ["Final", TITLE]);
    assert_eq!(app.counted("tram").await, "a |");
    assert_eq!(app.column("/links", "article").await.iter().filter(|article| article.is_null()).count(), 1);
}

#[tokio::test]
async fn short_links_follows_and_labelled_trends_are_taken_back() {
    let app = TestApp::new().await;
    app.load(&[article()], &[tweet("a", "See https://bit.ly/a"), tweet("b", "See https://bit.ly/b")]).await;
    upload(&app, "/short-links", json!({"short": "bit.ly/a", "long": URL})).await;
    let wrong =
        json!([{"short": "bit.ly/a", "long": "https://a.example"}, {"short": "bit.ly/b", "long": URL}]);
    let links = upload(&app, "/short-links", wrong).await;
    assert_eq!(app.counted("tram").await, "b |");
    assert_eq!(take_back(&app, &links).await, [1, 1, 0]);
    assert_eq!(app.counted("tram").await, "a |");
    assert_eq!(app.get("/articles/tram/popularity").await.ok()["unresolved_links"], 1);
    assert_eq!(app.items("/short-links").await.len(), 1);

    let follow = json!({"follower": "ada", "followed": "ben"});
    let follows = upload(&app, "/follows", follow.clone()).await;
    assert_eq!(take_back(&app, &follows).await, [1, 0, 0]);
    assert_eq!(app.post("/follows", follow).await.ok()["inserted"], 1);

    let trend = |topic, label| json!({"topic": topic, "label": label, "tweets": [tweet("x", "One"), tweet("y", "Two")]});
    upload(&app, "/trends/labelled", trend("tram", "transit")).await;
    let trends =
        upload(&app, "/trends/labelled", json!([trend("tram", "sport"), trend("goal", "sport")])).await;
    app.delete("/tweets/x").await.expect(204);
    assert_eq!(take_back(&app, &trends).await, [1, 1, 0]);
    let left = app.items("/trends/labelled").await;
    assert_eq!(json!([left.len(), left[0]["label"], left[0]["tweets"]]), json!([1, "transit", 1]));
}
