//! `/popularity`, and an article's counts with the tweets behind them.

use std::sync::Arc;

use axum::extract::State;
use axum::response::Response;
use newsecho_core::matching::verdict::Kind;
use newsecho_core::records::ArticleId;
use newsecho_core::stories::StoryId;
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::routes;

use super::Popularity;
use super::article::ArticlePopularity;
use super::ranking::{RankedArticle, RankingRequest};
use super::sql::{MatchFilter, MatchOrder, Ranking};
use super::steps::IntervalParam;
use super::stories::Story;
use super::tweets::CountedTweet;
use crate::articles::params::ArticleParams;

use crate::http::{Json, List, Listing, OutletParam, Path, PeriodParams, Query, Routes, Table, ZoneParam};
use crate::runtime::Result;

pub fn routes() -> Routes<Popularity> {
    Routes::new()
        .routes(routes!(rank_articles))
        .routes(routes!(get_popularity))
        .routes(routes!(list_article_tweets))
        .routes(routes!(list_stories))
        .routes(routes!(get_story))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct RankingParams {
    /// `total` by default.
    #[param(inline)]
    sort: Option<Ranking>,
    /// Give each article's tweets in 24 steps, over the period or else over its window.
    sparklines: Option<bool>,
}

impl Table for RankedArticle {
    const NAME: &str = "popularity";
    const COLUMNS: &[&str] = &[
        "article",
        "title",
        "url",
        "domain",
        "published_at",
        "linked",
        "related",
        "total",
        "tweets_per_hour",
        "rising",
        "category",
        "tone",
    ];
}

/// Rank articles by their tweets
#[utoipa::path(get, path = "/popularity", tag = "popularity",
    params(PeriodParams, ArticleParams, OutletParam, ZoneParam, RankingParams, Listing),
    responses((status = 200, description = "The most first", body = List<RankedArticle>)))]
async fn rank_articles(
    State(popularity): State<Arc<Popularity>>,
    Query(period): Query<PeriodParams>,
    Query(selection): Query<ArticleParams>,
    Query(outlet): Query<OutletParam>,
    Query(zone): Query<ZoneParam>,
    Query(RankingParams { sort, sparklines }): Query<RankingParams>,
    listing: Listing,
) -> Result<Response> {
    let request = RankingRequest {
        filter: selection.filter(&outlet, &zone)?,
        period: period.period(&zone)?,
        ranking: sort.unwrap_or_default(),
        sparklines: sparklines.unwrap_or_default(),
    };
    listing.respond(move |after, limit| popularity.clone().ranking(request.clone(), after, limit)).await
}

/// Count an article's tweets
#[utoipa::path(get, path = "/articles/{id}/popularity", tag = "popularity",
    params(("id" = String, Path, example = "ferry"), PeriodParams, ZoneParam, IntervalParam),
    responses((status = 200, description = "The counts and their timeline", body = ArticlePopularity)))]
async fn get_popularity(
    State(popularity): State<Arc<Popularity>>,
    Path(id): Path<ArticleId>,
    Query(period): Query<PeriodParams>,
    Query(zone): Query<ZoneParam>,
    Query(interval): Query<IntervalParam>,
) -> Result<Json<ArticlePopularity>> {
    let request = interval.timeline(&period, &zone)?;
    popularity.popularity(&id, request).await.map(Json)
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct TweetParams {
    /// `linked` and `related` by default.
    #[param(inline)]
    kind: Option<Kind>,
    /// `newest` by default.
    #[param(inline)]
    sort: Option<MatchOrder>,
}

impl Table for CountedTweet {
    const NAME: &str = "tweets";
    const COLUMNS: &[&str] = &[
        "id",
        "kind",
        "score",
        "marked",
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
        "truncated",
        "restricted",
    ];
}

/// List the tweets behind an article's counts
#[utoipa::path(get, path = "/articles/{id}/tweets", tag = "popularity",
    params(("id" = String, Path, example = "ferry"), TweetParams, PeriodParams, ZoneParam, Listing),
    responses((status = 200, description = "The tweets", body = List<CountedTweet>)))]
async fn list_article_tweets(
    State(popularity): State<Arc<Popularity>>,
    Path(id): Path<ArticleId>,
    Query(TweetParams { kind, sort }): Query<TweetParams>,
    Query(period): Query<PeriodParams>,
    Query(zone): Query<ZoneParam>,
    listing: Listing,
) -> Result<Response> {
    let filter = MatchFilter { kind, period: period.period(&zone)?, order: sort.unwrap_or_default() };
    listing
        .respond(move |after, limit| popularity.clone().counted_tweets(id.clone(), filter, after, limit))
        .await
}

impl Table for Story {
    const NAME: &str = "stories";
    const COLUMNS: &[&str] = &["id", "title", "published_at", "total", "linked", "articles", "pinned"];
}

/// List the stories, the newest first
///
/// `/topics` ranks them.
#[utoipa::path(get, path = "/stories", tag = "stories", params(PeriodParams, ZoneParam, Listing),
    responses((status = 200, description = "The stories, with their tweets of the period", body = List<Story>)))]
async fn list_stories(
    State(popularity): State<Arc<Popularity>>,
    Query(period): Query<PeriodParams>,
    Query(zone): Query<ZoneParam>,
    listing: Listing,
) -> Result<Response> {
    let period = period.period(&zone)?;
    listing.respond(move |after, limit| popularity.clone().stories(period, after, limit)).await
}

/// Count a story's tweets
///
/// The id of a story that has joined another gives that other.
#[utoipa::path(get, path = "/stories/{id}", tag = "stories", params(("id" = i64, Path, example = 1), PeriodParams, ZoneParam),
    responses((status = 200, description = "The story", body = Story)))]
async fn get_story(
    State(popularity): State<Arc<Popularity>>,
    Path(id): Path<StoryId>,
    Query(period): Query<PeriodParams>,
    Query(zone): Query<ZoneParam>,
) -> Result<Json<Story>> {
    popularity.story(id, period.period(&zone)?).await.map(Json)
}
