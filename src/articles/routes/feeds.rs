//! `/feeds`.

use std::sync::Arc;

use axum::extract::State;
use axum::http::StatusCode;
use axum::response::Response;
use serde::Deserialize;
use utoipa::ToSchema;
use utoipa_axum::routes;

use crate::articles::Articles;
use crate::articles::sql::Feed;
use crate::http::{Json, List, Listing, Path, Routes, Table};
use crate::runtime::Result;

pub fn routes() -> Routes<Articles> {
    Routes::new().routes(routes!(subscribe, list_feeds)).routes(routes!(get_feed, unsubscribe))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct FeedSubscription {
    #[schema(example = "https://news.example/rss.xml")]
    url: String,
    /// 15 by default.
    #[schema(minimum = 1, maximum = 1440)]
    interval_minutes: Option<i32>,
}

/// Subscribe to an RSS, Atom or JSON feed
///
/// It is polled at once and then at its interval, and its items are registered as articles. Sending a known
/// address again polls it at once.
#[utoipa::path(post, path = "/feeds", tag = "articles", request_body = FeedSubscription, responses(
    (status = 201, description = "Subscribed", body = Feed),
    (status = 200, description = "Updated", body = Feed),
))]
async fn subscribe(
    State(articles): State<Arc<Articles>>,
    Json(wanted): Json<FeedSubscription>,
) -> Result<(StatusCode, Json<Feed>)> {
    let (feed, is_new) = articles.subscribe(&wanted.url, wanted.interval_minutes).await?;
    Ok((if is_new { StatusCode::CREATED } else { StatusCode::OK }, Json(feed)))
}

impl Table for Feed {
    const NAME: &str = "feeds";
    const COLUMNS: &[&str] =
        &["id", "url", "interval_minutes", "articles_added", "read_at", "next_poll_at", "last_error"];
}

/// List the feeds, each with its last error
#[utoipa::path(get, path = "/feeds", tag = "articles", params(Listing),
    responses((status = 200, description = "The feeds, by address", body = List<Feed>)))]
async fn list_feeds(State(articles): State<Arc<Articles>>, listing: Listing) -> Result<Response> {
    listing.respond(move |after, limit| articles.clone().feeds(after, limit)).await
}

/// Read a feed's state
#[utoipa::path(get, path = "/feeds/{id}", tag = "articles", params(("id" = String, Path)),
    responses((status = 200, description = "The feed", body = Feed)))]
async fn get_feed(State(articles): State<Arc<Articles>>, Path(id): Path<String>) -> Result<Json<Feed>> {
    articles.feed(&id).await.map(Json)
}

/// Stop polling a feed, and keep its articles
#[utoipa::path(delete, path = "/feeds/{id}", tag = "articles", params(("id" = String, Path)),
    responses((status = 204, description = "Unsubscribed")))]
async fn unsubscribe(State(articles): State<Arc<Articles>>, Path(id): Path<String>) -> Result<StatusCode> {
    articles.unsubscribe(&id).await.map(|()| StatusCode::NO_CONTENT)
}
