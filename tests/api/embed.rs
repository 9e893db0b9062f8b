use reqwest::Method;
use serde_json::{Value, json};

use crate::app::story::{URL, article, chat, retweet, talk, tweet, with};
use crate::app::{Reply, TestApp};

const EMBED: &str = "/embed?url=https://daily.example/city/tram-derails";

fn post(id: &str, words: &str, likes: u32) -> Value {
    with(tweet(id, &format!("{words} {URL}")), json!({"likes": likes}))
}

fn ids(embed: &Value) -> String {
    Vec::from_iter(embed["posts"].as_array().unwrap().iter().map(|post| post["id"].as_str().unwrap()))
        .join(" ")
}

#[tokio::test]
async fn the_best_posts_come_first_without_reposts_copies_or_an_author_twice() {
    let app = TestApp::new().await;
    let tweets = [
        post("liked", "My whole commute ruined, walking home across town", 9),
        post("copy", "My whole commute ruined, walking home across town!! Ugh", 8),
        with(post("again", "Council should answer questions", 7), json!({"author": "liked"})),
        post("reposted", "Maintenance budgets were cut last spring", 0),
        retweet("r1", "reposted"),
        retweet("r2", "reposted"),
        post("by-hand", "RT @someone: Lovely sunset photographs", 50),
        post("bare", "", 50),
        post("quiet", "Hoping the driver recovers", 1),
        talk("talk"),
        chat("chat"),
    ];
    app.load(&[article()], &tweets).await;
    let embed = app.get("/embed?url=http://www.daily.example/city/tram-derails/%3Futm_source=x").await.ok();
    assert_eq!(ids(&embed), "liked reposted quiet talk");
    assert_eq!([&embed["linked"], &embed["related"], &embed["total"]], [9, 1, 10]);
    assert_eq!([&embed["posts"][0]["kind"], &embed["posts"][3]["kind"]], ["linked", "related"]);
    assert_eq!(ids(&app.get(&format!("{EMBED}&limit=1")).await.ok()), "liked");
    app.get(&format!("{EMBED}&limit=21")).await.problem(400, "invalid_parameter");
    app.get("/embed?url=https://daily.example/other").await.problem(404, "unknown_article");
}

#[tokio::test]
async fn restricted_posts_count_but_are_never_shown() {
    let app = TestApp::new().await;
    let status = json!({"uri": "https://toot.example/1", "account": {"acct": "a"}, "visibility": "private",
        "content": format!("Only my followers know <a href=\"{URL}\">this</a>")});
    let firehose =
        json!({"id": "at://did:plc:a/app.bsky.feed.post/1", "text": format!("Unknown wishes {URL}")});
    let open = post("open", "Council should answer questions", 0);
    app.load(&[article()], &[status, firehose, open.clone()]).await;
    let embed = app.get(EMBED).await.ok();
    assert_eq!((ids(&embed).as_str(), &embed["linked"]), ("open", &json!(3)));

    app.load(&[], &[with(open.clone(), json!({"restricted": true}))]).await;
    app.load(&[], &[with(open, json!({"likes": 2}))]).await;
    app.wait_for(EMBED, |embed| ids(embed).is_empty()).await;
}

#[tokio::test]
async fn a_permalink_is_a_web_address_or_nothing() {
    let app = TestApp::new().await;
    let tweets = [
        with(post("a", "Council should answer", 4), json!({"permalink": "javascript:alert(1)"})),
        with(post("b", "Walking home tonight", 3), json!({"permalink": "https://me:token@toot.example/1"})),
        with(post("c", "Budgets were cut", 2), json!({"permalink": "https://toot.example/\"><b>"})),
        post("1499114751783497729", "Hoping the driver recovers", 1),
    ];
    app.load(&[article()], &tweets).await;
    let embed = app.get(EMBED).await.ok();
    assert_eq!(
        Value::from_iter(embed["posts"].as_array().unwrap().iter().map(|post| post["permalink"].clone())),
        json!([
            null,
            null,
            "https://toot.example/%22%3E%3Cb%3E",
            "https://x.com/i/status/1499114751783497729"
        ])
    );
}

#[tokio::test]
async fn hiding_and_deleting_show_at_once_here_and_soon_on_another_server() {
    let app = TestApp::new().await;
    let other = app.beside(&[]).await;
    let tweets = [
        post("spam", "Cheap watches, huge discounts, order today", 9),
        post("spam2", "Cheap watches, huge discounts, order today friends", 8),
        post("fine", "Hoping the driver recovers", 1),
    ];
    app.load(&[article()], &tweets).await;
    for server in [&app, &other] {
        assert_eq!(ids(&server.get(EMBED).await.ok()), "spam fine");
    }
    // Hiding any of the copies hides them all.
    app.put("/articles/tram/hidden/spam2", json!(null)).await.expect(204);
    let embed = app.get(EMBED).await.ok();
    assert_eq!((ids(&embed).as_str(), &embed["linked"]), ("fine", &json!(3)));
    assert_eq!(app.column("/articles/tram/hidden", "tweet").await, ["spam2"]);
    other.wait_for(EMBED, |embed| ids(embed) == "fine").await;

    app.delete("/tweets/fine").await.expect(204);
    assert_eq!(ids(&app.get(EMBED).await.ok()), "");
    app.delete("/articles/tram/hidden/spam2").await.expect(204);
    assert_eq!(ids(&app.get(EMBED).await.ok()), "spam");
    app.put("/articles/tram/hidden/typo", json!(null)).await.problem(404, "unknown_tweet");
}

#[tokio::test]
async fn an_unchanged_embed_is_not_sent_again() {
    let app = TestApp::new().await;
    app.load(&[article()], &[talk("a")]).await;
    let first = app.get(EMBED).await;
    assert_eq!(first.headers["cache-control"], "public, max-age=60");
    let known = format!("\"other\", W/{}", first.headers["etag"].to_str().unwrap());
    let again = || Reply::of(app.request(Method::GET, EMBED).header("if-none-match", &known));
    let unchanged = again().await;
    assert_eq!((unchanged.expect(304), &unchanged.headers["etag"]), (Value::Null, &first.headers["etag"]));
    app.put("/articles/tram/hidden/a", json!(null)).await.expect(204);
    assert_eq!(ids(&again().await.ok()), "");
}

#[tokio::test]
async fn the_copies_of_a_hidden_post_stay_hidden_when_it_is_deleted() {
    let app = TestApp::new().await;
    let words = "Cheap watches, huge discounts, order today";
    app.load(
        &[article()],
        &[post("spam", words, 9), post("copy", words, 8), post("fine", "Get well soon, driver", 1)],
    )
    .await;
    app.put("/articles/tram/hidden/spam", json!(null)).await.expect(204);
    app.delete("/tweets/spam").await.expect(204);
    app.settle().await;
    assert_eq!(ids(&app.get(EMBED).await.ok()), "fine");
}

#[tokio::test]
async fn a_mark_leaves_a_post_in_its_place_and_only_featuring_moves_it() {
    let app = TestApp::new().await;
    let tweets = [
        post("liked", "Council should answer questions", 9),
        post("rude", "Drivers are all idiots anyway", 0),
        post("kind", "Hoping everyone aboard recovers", 1),
        post("copy", "Drivers are all idiots anyway!!", 0),
        with(post("private", "Only my followers know", 0), json!({"restricted": true})),
        chat("chat"),
    ];
    app.load(&[article()], &tweets).await;
    app.put("/articles/tram/labels/rude", json!({"relevant": true})).await.ok();
    app.settle().await;
    assert!(ids(&app.get(EMBED).await.ok()).starts_with("liked kind "));

    for id in ["rude", "kind"] {
        app.put(&format!("/articles/tram/featured/{id}"), json!(null)).await.expect(204);
    }
    assert_eq!(ids(&app.get(EMBED).await.ok()), "kind rude liked");
    assert_eq!(app.column("/articles/tram/featured", "tweet").await, ["kind", "rude"]);
    app.delete("/articles/tram/featured/kind").await.expect(204);
    app.put("/articles/tram/hidden/rude", json!(null)).await.expect(204);
    assert_eq!(ids(&app.get(EMBED).await.ok()), "liked kind");
    for id in ["private", "chat"] {
        app.put(&format!("/articles/tram/featured/{id}"), json!(null)).await.problem(409, "cannot_feature");
    }
}
