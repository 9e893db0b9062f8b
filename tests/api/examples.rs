//! The examples of `/docs`, tried as a newcomer would.

use reqwest::Method;
use serde_json::Value;

use crate::app::{Reply, Site, TestApp};

struct Call<'a> {
    method: Method,
    route: &'a str,
    operation: &'a Value,
}

/// As the page lists them: by their tags, and within a tag as the document's text has them.
fn calls<'a>(document: &'a Value, text: &str) -> Vec<Call<'a>> {
    let mut paths = Vec::from_iter(document["paths"].as_object().unwrap());
    paths.sort_by_key(|(route, _)| text.find(&format!("\"{route}\":{{")).unwrap());
    let mut calls = Vec::new();
    for tag in document["tags"].as_array().unwrap() {
        for (route, path) in &paths {
            for method in [Method::GET, Method::PUT, Method::POST, Method::DELETE, Method::PATCH] {
                let operation = &path[method.as_str().to_lowercase()];
                if operation["tags"].as_array().is_some_and(|tags| tags.contains(&tag["name"])) {
                    calls.push(Call { method, route, operation });
                }
            }
        }
    }
    calls
}

/// An id that the server makes cannot be prefilled, so it is copied from the list above it.
async fn listed_id(app: &TestApp, list: &str) -> String {
    let last = app.wait_for(list, |page| page["items"][0].is_object()).await["items"]
        .as_array()
        .unwrap()
        .last()
        .unwrap()
        .clone();
    let id = last.get("id").unwrap_or(&last["name"]);
    id.as_str().map_or_else(|| id.to_string(), Into::into)
}

#[tokio::test]
async fn every_example_works_as_it_is_prefilled_in_the_order_of_the_page() {
    let (site, app) = (Site::start().await, TestApp::with_options(&[Site::ALLOWED]).await);
    let text = app.request(Method::GET, "/openapi.json").send().await.unwrap().text().await.unwrap();
    let hosts = ["https://hooks.example", "https://social.example", "https://news.example/rss.xml"];
    let text = hosts.iter().fold(text, |text, host| text.replace(host, &site.url("")));
    let document: Value = serde_json::from_str(&text).unwrap();
    let mut calls = calls(&document, &text);
    let routes = Vec::from_iter(calls.iter().map(|call| call.route));
    assert_eq!(routes[..4], ["/articles", "/tweets", "/score", "/articles/{id}/popularity"]);
    let operations =
        document["paths"].as_object().unwrap().values().map(|path| path.as_object().unwrap().len());
    assert_eq!(calls.len(), 4 + operations.sum::<usize>(), "a tag is not listed");

    let parameters = |call: &Call| call.operation["parameters"].as_array().cloned().unwrap_or_default();
    let is_prefilled = |call: &Call| {
        parameters(call)
            .iter()
            .all(|parameter| parameter["required"] != true || !parameter["example"].is_null())
    };
    // Those with an id to fill in come afterwards, and the deletions among them last, from the inside out.
    calls.sort_by_key(|call| match (is_prefilled(call), call.method == Method::DELETE) {
        (true, _) => (0, 0),
        (false, false) => (1, call.route.len() as i64),
        (false, true) => (2, -(call.route.len() as i64)),
    });
    // These need a file, a news day, or to be told what to delete.
    calls.retain(|call| {
        !["train_classifier_from_file", "list_trend_tweets", "delete_labelled_trends"]
            .contains(&call.operation["operationId"].as_str().unwrap())
    });
    let mut failures = Vec::new();
    for call in calls {
        let (mut path, mut query) = (call.route.to_owned(), Vec::new());
        for parameter in parameters(&call) {
            let (name, example) = (parameter["name"].as_str().unwrap(), &parameter["example"]);
            let example =
                example.as_str().map(Into::into).or(example.as_i64().map(|number| number.to_string()));
            assert!(parameter["required"] == true || example.is_none(), "{path} prefills {name}");
            match (path.split_once(&format!("/{{{name}}}")), example) {
                (Some((before, after)), Some(example)) => path = format!("{before}/{example}{after}"),
                (Some((list, after)), None) => {
                    path = format!("{list}/{}{after}", listed_id(&app, list).await)
                }
                (None, example) => query.extend(example.map(|example: String| (name.to_owned(), example))),
            }
        }
        let mut request = app.request(call.method.clone(), &path).query(&query);
        if let Some(content) = call.operation["requestBody"]["content"].as_object() {
            request = request.json(
                content["application/json"].get("example").unwrap_or_else(|| panic!("{path} has no example")),
            );
        }
        let reply = Reply::of(request).await;
        if reply.status >= 300 {
            failures.push(format!("{} {path}: {}", call.method, reply.json()["detail"]));
        }
        app.settle().await;
    }
    assert_eq!(failures, [""; 0]);
}
