//! `/tweets`.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::response::Response;
use newsecho_core::corpus::Search;
use newsecho_core::formats::{UploadParams, platform_name};
use newsecho_core::records::{Tweet, TweetId};
use newsecho_core::text::Language;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::Tweets;
use super::accounts::AccountName;
use super::search::SearchOrder;
use crate::http::params::invalid_parameter;
use crate::http::{Json, List, Listing, Path, PeriodParams, PostParams, Query, Routes, Table, ZoneParam};
use crate::ingest::{Batch, File, Form, UploadReport, receive};
use crate::runtime::Result;

pub fn routes() -> Routes<Tweets> {
    Routes::new()
        .routes(routes!(upload_tweets, search_tweets))
        .routes(routes!(get_tweet, delete_tweet))
        .routes(routes!(delete_tweets))
}

/// Upload tweets
///
/// Plain records as JSON, JSON Lines or CSV, or a platform's export; gzipped or not. The bytes decide the
/// format, not the content type. A bad record never costs the good ones, and sending the same again changes nothing.
#[utoipa::path(post, path = "/tweets", tag = "tweets", params(UploadParams),
    request_body(content((Batch<Tweet> = "application/json"), (File = "application/octet-stream"), (Form = "multipart/form-data"))),
    responses((status = 200, description = "What became of the records", body = UploadReport)))]
async fn upload_tweets(
    State(tweets): State<Arc<Tweets>>,
    Query(params): Query<UploadParams>,
    request: Request,
) -> Result<Json<UploadReport>> {
    receive(&tweets.db, request, &params, |file| tweets.upload_tweets(file, params.restore)).await.map(Json)
}

const MAX_QUERY_BYTES: usize = 2000;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct SearchParams {
    /// Only posts with all these words, in any of their forms, and all these addresses.
    q: Option<String>,
    /// Only the posts of this handle, in any case.
    author: Option<String>,
    /// `newest` by default.
    #[param(inline)]
    sort: Option<SearchOrder>,
}

impl Table for Tweet {
    const NAME: &str = "tweets";
    const COLUMNS: &[&str] = &[
        "id",
        "created_at",
        "author",
        "text",
        "urls",
        "retweet_of",
        "reply_to",
        "quote_of",
        "language",
        "platform",
        "permalink",
        "engagement.likes",
        "engagement.reposts",
        "engagement.replies",
        "engagement.quotes",
        "truncated",
        "restricted",
    ];
}

/// Search all stored tweets
#[utoipa::path(get, path = "/tweets", tag = "tweets", params(SearchParams, PostParams, PeriodParams, ZoneParam, Listing),
    responses((status = 200, description = "The tweets that fit all that is given", body = List<Tweet>)))]
async fn search_tweets(
    State(tweets): State<Arc<Tweets>>,
    Query(SearchParams { q, author, sort }): Query<SearchParams>,
    Query(posts): Query<PostParams>,
    Query(period): Query<PeriodParams>,
    Query(zone): Query<ZoneParam>,
    listing: Listing,
) -> Result<Response> {
    let (PostParams { platform, language }, text) = (posts.checked()?, q.unwrap_or_default());
    if text.len() > MAX_QUERY_BYTES {
        return Err(invalid_parameter(format!("`q` may hold {MAX_QUERY_BYTES} bytes")));
    }
    let search = Search {
        text,
        author,
        platform,
        language: language.as_deref().map(Language::from_code),
        period: period.period(&zone)?,
    };
    listing
        .respond(move |after, limit| {
            tweets.clone().search(search.clone(), sort.unwrap_or_default(), after, limit)
        })
        .await
}

/// Read a tweet
#[utoipa::path(get, path = "/tweets/{id}", tag = "tweets", params(("id" = String, Path)),
    responses((status = 200, description = "The plain record", body = Tweet)))]
async fn get_tweet(State(tweets): State<Arc<Tweets>>, Path(id): Path<TweetId>) -> Result<Json<Tweet>> {
    tweets.tweet(&id).await.map(Json)
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct RetweetsParam {
    /// Its retweets repeat its text, and are deleted with it unless this is true.
    keep_retweets: Option<bool>,
}

/// Delete a tweet
///
/// It stays deleted when it is uploaded again, unless the upload has `restore=true`.
#[utoipa::path(delete, path = "/tweets/{id}", tag = "tweets", params(("id" = String, Path), RetweetsParam),
    responses((status = 204, description = "Deleted")))]
async fn delete_tweet(
    State(tweets): State<Arc<Tweets>>,
    Path(id): Path<TweetId>,
    Query(RetweetsParam { keep_retweets }): Query<RetweetsParam>,
) -> Result<StatusCode> {
    tweets.delete_tweet(id, keep_retweets.unwrap_or_default()).await.map(|()| StatusCode::NO_CONTENT)
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct Deletion {
    #[serde(default)]
    #[schema(max_items = 100_000)]
    ids: Vec<TweetId>,
    /// A handle in any case or, without `@` before it, an account's id. 409 with the list if it fits several accounts.
    author: Option<String>,
    /// Only an account's id.
    author_id: Option<String>,
    /// The account's platform. Records that name none count as `twitter`.
    platform: Option<String>,
    /// Their retweets repeat their text, and are deleted with them unless this is true.
    #[serde(default)]
    keep_retweets: bool,
}

#[derive(Serialize, ToSchema)]
struct Deleted {
    /// How many of the tweets were stored.
    deleted: u64,
}

/// Delete many tweets, by their ids or their author
///
/// Their text goes at once, and their part in every count and model by the time `/status` is settled.
#[utoipa::path(post, path = "/deletions", tag = "tweets", request_body = Deletion,
    responses((status = 200, description = "Deleted", body = Deleted)))]
async fn delete_tweets(
    State(tweets): State<Arc<Tweets>>,
    Json(deletion): Json<Deletion>,
) -> Result<Json<Deleted>> {
    let Deletion { ids, author, author_id, platform, keep_retweets } = deletion;
    let account = AccountName { author, author_id, platform: platform.as_deref().map(platform_name) };
    tweets.delete_tweets(&ids, account, keep_retweets).await.map(|deleted| Json(Deleted { deleted }))
}
