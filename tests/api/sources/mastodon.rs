use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use axum::http::StatusCode;
use axum::response::IntoResponse;
use serde_json::{Value, json};

use super::{following, minutes_ago, tweet_path, wait_for_tweets};
use crate::app::story::{URL, with};
use crate::app::{Site, Stream, parameters};

fn uri(name: &str) -> String {
    format!("https://home.example/users/{name}/statuses/1")
}

/// `number` is the id on the instance that shows it.
fn status(number: u32, name: &str, content: &str) -> Value {
    let account = json!({"id": number.to_string(), "username": name, "acct": format!("{name}@home.example"), "url": format!("https://home.example/@{name}")});
    json!({
        "id": number.to_string(), "uri": uri(name), "url": format!("https://home.example/@{name}/1"), "created_at": minutes_ago(1),
        "account": account, "content": format!("<p>{content}</p>"), "visibility": "public", "sensitive": false, "spoiler_text": "",
        "in_reply_to_id": null, "reblog": null, "edited_at": null
    })
}

fn link(number: u32, name: &str) -> Value {
    status(number, name, &format!("Goodness <a href=\"{URL}\">daily.example</a>"))
}

struct Instance {
    site: Site,
    /// The oldest first.
    statuses: Arc<Mutex<Vec<Value>>>,
}

impl Instance {
    /// It answers the first request for its timeline with a 429.
    async fn start(timeline: &str, statuses: Vec<Value>) -> Self {
        let (site, statuses) = (Site::start().await, Arc::new(Mutex::new(statuses)));
        let (listed, is_limited) = (statuses.clone(), AtomicBool::new(true));
        site.serve(&format!("/api/v1/timelines/{timeline}"), move |request| {
            if is_limited.swap(false, Ordering::Relaxed) {
                return (StatusCode::TOO_MANY_REQUESTS, [("x-ratelimit-reset", minutes_ago(0).to_rfc3339())])
                    .into_response();
            }
            let (asked, mut page) = (parameters(request), listed.lock().unwrap().clone());
            let limit = asked["limit"].parse::<usize>().unwrap().min(40);
            if let Some(after) = asked.get("min_id") {
                page.retain(|status| {
                    status["id"].as_str().unwrap().parse::<u32>().unwrap() > after.parse().unwrap()
                });
                page.truncate(limit);
            }
            Value::from_iter(page.into_iter().rev().take(limit)).to_string().into_response()
        });
        let known = statuses.clone();
        site.serve("/api/v1/statuses", move |request| {
            let asked = Vec::from_iter(
                request.uri().query().unwrap().split('&').map(|pair| json!(pair.split_once('=').unwrap().1)),
            );
            Value::from_iter(
                known.lock().unwrap().iter().filter(|status| asked.contains(&status["id"])).cloned(),
            )
            .to_string()
        });
        Self { site, statuses }
    }

    fn source(&self) -> Value {
        json!({"kind": "mastodon", "url": self.site.url("/")})
    }
}

#[tokio::test]
async fn paging_misses_nothing_and_two_instances_give_one_post() {
    let public = Instance::start("public", vec![link(9, "ada")]).await;
    let unlisted = with(link(502, "quiet"), json!({"visibility": "unlisted"}));
    let reply = with(status(503, "bo", "Oh no"), json!({"in_reply_to_id": "501"}));
    let tagged = Instance::start("tag/tram", vec![link(501, "ada"), unlisted, reply]).await;
    let app = following(public.source()).await;
    app.post("/sources", with(tagged.source(), json!({"hashtags": ["#Tram"]}))).await.expect(201);
    app.wait_for("/sources/1", |source| source["posts"] == 1).await;
    wait_for_tweets(&app, 2).await;
    assert_eq!(app.get(&tweet_path(&uri("bo"))).await.ok()["reply_to"], uri("ada"));

    public
        .statuses
        .lock()
        .unwrap()
        .extend((10..110).map(|number| status(number, &format!("cook{number}"), "Soup")));
    wait_for_tweets(&app, 102).await;
    assert_eq!(app.get("/articles/tram/popularity").await.ok()["linked"], 1);
    let source = app.get("/sources/1").await.ok();
    assert!(source["state"] == "live" && source["last_error"].to_string().contains("429"), "{source}");
}

#[tokio::test]
async fn a_second_look_finds_deletions_edits_and_opt_outs() {
    let instance = Instance::start("public", vec![link(1, "ada"), link(2, "bo"), link(3, "cy")]).await;
    let app = following(instance.source()).await;
    wait_for_tweets(&app, 3).await;
    let embed = format!("/embed?url={URL}");
    app.wait_for(&embed, |embed| embed["total"] == 3 && embed["posts"] != json!([])).await;
    let mut shy = link(3, "cy");
    shy["account"]["noindex"] = true.into();
    *instance.statuses.lock().unwrap() =
        vec![with(status(2, "bo", "Never mind"), json!({"edited_at": minutes_ago(0)})), shy];
    app.wait_for(&embed, |embed| embed["total"] == 1 && embed["posts"] == json!([])).await;
    assert_eq!(app.get(&tweet_path(&uri("ada"))).await.status, 404);
    assert_eq!(app.get(&tweet_path(&uri("bo"))).await.ok()["text"], "Never mind");
}

#[tokio::test]
async fn with_a_token_the_stream_brings_posts_edits_and_deletions() {
    let (instance, stream) = (Instance::start("public", Vec::new()).await, Stream::start().await);
    let about = json!({"configuration": {"urls": {"streaming": stream.url("")}}}).to_string();
    instance.site.serve("/api/v2/instance", move |_| about.clone());
    let app = following(with(instance.source(), json!({"token": "very-secret"}))).await;
    drop(stream.accept().await);
    let mut listener = stream.accept().await;
    assert_eq!(listener.request.uri().path(), "/api/v1/streaming");
    assert_eq!(listener.request.headers()["authorization"], "Bearer very-secret");
    assert_eq!(
        listener.receive().parse::<Value>().unwrap(),
        json!({"type": "subscribe", "stream": "public"})
    );

    let event =
        |event: &str, payload: String| json!({"stream": ["public"], "event": event, "payload": payload});
    listener.send([json!(7), event("update", "{".into())]);
    listener.send(
        [status(1, "ada", "Soup"), status(2, "bo", "Stew")].map(|status| event("update", status.to_string())),
    );
    wait_for_tweets(&app, 2).await;
    listener
        .send([event("delete", "1".into()), event("status.update", status(2, "bo", "Broth").to_string())]);
    app.wait_for(&tweet_path(&uri("bo")), |post| post["text"] == "Broth").await;
    wait_for_tweets(&app, 1).await;
    assert!(!(app.get("/sources").await.text + &app.process.log()).contains("very-secret"));
}

#[tokio::test]
async fn an_unused_hashtag_is_told_from_an_address_that_is_no_instance() {
    let site = Site::start().await;
    let app = following(json!({"kind": "mastodon", "url": site.url("/"), "hashtags": ["tram"]})).await;
    let source = app.wait_for("/sources/1", |source| source["state"] == "retrying").await;
    assert!(source["last_error"].to_string().contains("no Mastodon instance"), "{source}");
    site.serve("/api/v1/instance", |_| "{}");
    app.wait_for("/sources/1", |source| source["state"] == "live").await;
}
