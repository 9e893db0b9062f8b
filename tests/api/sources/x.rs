use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use axum::http::StatusCode;
use axum::response::IntoResponse;
use serde_json::{Value, json};

use super::{following, minutes_ago, wait_for_tweets};
use crate::app::story::URL;
use crate::app::{Site, parameters};

const SEARCH: &str = "/2/tweets/search/recent";

fn source(site: &Site, monthly_posts: u32) -> Value {
    json!({"kind": "x", "url": site.url("/"), "token": "very-secret", "monthly_posts": monthly_posts})
}

/// As many as were asked for, from the newest down, and always a next page.
fn page(asked: &HashMap<String, String>) -> Value {
    let newest = asked.get("next_token").map_or(9000, |token| token.parse::<u32>().unwrap());
    let oldest = newest + 1 - asked["max_results"].parse::<u32>().unwrap();
    let tweet = |id: u32| {
        let entities = json!({"urls": [{"url": "https://t.co/a", "expanded_url": URL}]});
        json!({"id": id.to_string(), "edit_history_tweet_ids": [id.to_string()], "text": "Goodness https://t.co/a", "author_id": "7", "created_at": minutes_ago(5), "entities": entities})
    };
    json!({
        "data": Vec::from_iter((oldest..=newest).rev().map(tweet)),
        "includes": {"users": [{"id": "7", "name": "Ada", "username": "ada"}]},
        "meta": {"newest_id": newest.to_string(), "next_token": (oldest - 1).to_string()}
    })
}

#[tokio::test]
async fn the_search_pages_on_after_a_429_and_never_passes_its_budget() {
    let (site, requests) = (Site::start().await, Arc::new(Mutex::new(Vec::new())));
    let seen = requests.clone();
    site.serve(SEARCH, move |request| {
        assert_eq!(request.headers()["authorization"], "Bearer very-secret");
        let mut seen = seen.lock().unwrap();
        seen.push(parameters(request));
        match seen.len() {
            2 => (StatusCode::TOO_MANY_REQUESTS, [("x-rate-limit-reset", minutes_ago(0).timestamp() + 1)])
                .into_response(),
            _ => page(&parameters(request)).to_string().into_response(),
        }
    });
    let mut app = following(source(&site, 75)).await;
    wait_for_tweets(&app, 70).await;
    assert_eq!(
        app.wait_for("/sources/1", |source| source["state"] == "budget_spent").await["posts_this_month"],
        70
    );
    assert_eq!(app.get("/articles/tram/popularity").await.ok()["linked"], 70);
    assert!(
        !(app.get("/sources?format=csv").await.text + &app.get("/sources").await.text + &app.process.log())
            .contains("very-secret")
    );

    app.restart().await;
    app.patch("/sources/1", json!({"monthly_posts": 85})).await.ok();
    wait_for_tweets(&app, 80).await;
    let requests = requests.lock().unwrap();
    assert_eq!(
        Vec::from_iter(requests.iter().map(|asked| asked["max_results"].as_str())),
        ["50", "20", "20", "10"]
    );
    let query = &requests[0]["query"];
    assert!(
        query.starts_with("url:\"daily.example/city/tram-derails\" OR (") && query.contains("\"Oakhaven\""),
        "{query}"
    );
}

#[tokio::test]
async fn a_refused_token_is_reported_and_errors_and_empty_replies_cost_nothing() {
    let site = Site::start().await;
    site.serve(SEARCH, |request| match request.headers()["authorization"] == "Bearer right" {
        true => json!({"meta": {"result_count": 0}}).to_string().into_response(),
        false if request.headers()["authorization"] == "Bearer unlucky" => {
            StatusCode::BAD_GATEWAY.into_response()
        }
        false => StatusCode::UNAUTHORIZED.into_response(),
    });
    let app = following(source(&site, 1000)).await;
    assert!(
        app.wait_for("/sources/1", |source| source["state"] == "retrying").await["last_error"]
            .to_string()
            .contains("401")
    );
    app.patch("/sources/1", json!({"token": "unlucky"})).await.ok();
    app.wait_for("/sources/1", |source| source["last_error"].to_string().contains("502")).await;
    app.patch("/sources/1", json!({"token": "right"})).await.ok();
    assert_eq!(app.wait_for("/sources/1", |source| source["state"] == "live").await["posts_this_month"], 0);
}
