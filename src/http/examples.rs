//! What `/docs` prefills. Tried in the page's order on an empty server, each example works.

use axum::http::Method;
use serde_json::{Value, json};
use utoipa::openapi::path::{Operation, ParameterBuilder, ParameterIn};
use utoipa::openapi::{RefOr, Required};

/// The calls with which the page opens, in their order.
pub const MAIN_JOB: [(Method, &str); 4] = [
    (Method::POST, "/articles"),
    (Method::POST, "/tweets"),
    (Method::POST, "/score"),
    (Method::GET, "/articles/{id}/popularity"),
];

const URL: &str = "https://news.example/2024/ferry-aground";
const TITLE: &str = "Harbour ferry runs aground off Kestrel Point";
const DAY: &str = "2024-05-10T09:00:00Z";

/// They link the article, talk about it, and do neither.
const TWEETS: [&str; 3] = ["example-1", "example-2", "example-3"];

pub fn prefill(method: &Method, route: &str, operation: &mut Operation) {
    for parameter in operation.parameters.iter_mut().flatten() {
        let RefOr::T(parameter) = parameter else { continue };
        let own = json!(parameter).get("example").cloned();
        let example = match parameter.parameter_in {
            ParameterIn::Path => path_example(method, route, &parameter.name).map(Into::into).or(own),
            _ if parameter.required == Required::True => own,
            // Swagger UI sends every example, and an optional filter would then hide or garble the answer.
            _ => {
                let remark =
                    own.as_ref().and_then(Value::as_str).map(|example| format!(" Such as `{example}`."));
                parameter.description.iter_mut().for_each(|description| description.extend(remark.clone()));
                None
            }
        };
        *parameter = ParameterBuilder::from(parameter.clone()).example(example).build();
    }
    if let Some((RefOr::T(request), example)) = operation.request_body.as_mut().zip(body(route))
        && let Some(RefOr::T(content)) = request.content.values_mut().next()
    {
        content.example = Some(example);
    }
}

fn path_example(method: &Method, route: &str, name: &str) -> Option<&'static str> {
    match (route, name) {
        ("/tweets/{id}", _) if method == Method::GET => Some(TWEETS[0]),
        ("/articles/{id}/fetch", _) => Some("timetable"),
        ("/classifiers/{name}", _) if method == Method::PUT => Some("desk"),
        (_, "tweet") => Some(TWEETS[0]),
        (_, "matcher") if method != Method::DELETE => Some("default"),
        _ => None,
    }
}

fn body(route: &str) -> Option<Value> {
    let texts = [format!("Oh no {URL}"), format!("{TITLE}, everyone is safe"), "Soup for lunch".into()];
    let label = |tweet, relevant| json!({"tweet": tweet, "relevant": relevant});
    let lessons = ["ferry", "harbour", "tram", "bus", "train"]
        .into_iter()
        .zip(["goal", "match", "cup", "league", "keeper"]);
    let lessons = lessons.flat_map(|(one, other)| {
        [(format!("The {one} is late"), "transport"), (format!("What a {other}"), "sport")]
    });
    Some(match route {
        "/articles" => json!({"id": "ferry", "url": URL, "title": TITLE, "published_at": DAY,
            "body": "The ferry ran aground in fog on Friday. All 212 passengers were brought ashore."}),
        "/articles/batch" => {
            json!({"items": [{"id": "timetable", "url": "https://news.example/2024/timetable", "title": "New summer timetable"}]})
        }
        "/tweets" => {
            let tweet = |(id, text)| json!({"id": id, "text": text, "author": "commuter", "created_at": DAY});
            json!({"items": Vec::from_iter(TWEETS.iter().zip(texts).map(tweet))})
        }
        "/score" => {
            json!({"article": "ferry", "texts": ["Everyone off the ferry at Kestrel Point is safe", "Soup for lunch"]})
        }
        "/verify" => json!({"texts": ["A ferry has run aground off Kestrel Point"]}),
        "/analyze" => json!({"texts": ["Anayasamızın ilk maddesi", "#FerryRescue under way"]}),
        "/deletions" => json!({"ids": ["example-4"]}),
        "/feeds" => json!({"url": "https://news.example/rss.xml"}),
        "/short-links" => json!({"items": [{"short": "https://short.example/ferry", "long": URL}]}),
        "/sources" => json!({"kind": "mastodon", "url": "https://social.example", "hashtags": ["ferry"]}),
        "/sources/{id}" | "/alerts/{id}" => json!({"enabled": false}),
        "/articles/{id}/story" => json!({"story_id": null}),
        "/articles/{id}/labels" => json!({"labels": [label(TWEETS[1], true), label(TWEETS[2], false)]}),
        "/articles/{id}/labels/{tweet}" => json!({"relevant": true}),
        "/articles/{id}/review" => json!({"strategy": "instructive"}),
        "/articles/{id}/matchers" => json!({"method": "similarity", "activate": false}),
        "/classifiers" => {
            json!({"name": "desk", "examples": Vec::from_iter(lessons.map(|(text, label)| json!({"text": text, "label": label})))})
        }
        "/classifiers/{name}/predict" => json!({"texts": ["Everyone off the stranded ferry is safe"]}),
        "/follows" => json!({"items": [{"follower": "commuter", "followed": "harbour_news"}]}),
        "/trends/labelled" => {
            let trend = |(at, (text, label))| json!({"topic": format!("#example{at}"), "label": label, "tweets": [{"id": format!("example-trend-{at}"), "text": text}]});
            json!({"items": Vec::from_iter(lessons.enumerate().map(trend))})
        }
        "/alerts" => {
            json!({"name": "Taking off", "condition": "speed", "threshold": 100, "webhook": "https://hooks.example/services/T000/B000/XXXX"})
        }
        _ => return None,
    })
}
