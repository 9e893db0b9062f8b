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
use super::outlook::Outlook;
use super::ranking::{RankedArticle, RankingRequest};
use super::spread::Spread;
use super::sql::{MatchFilter, MatchOrder, Ranking, Selection};
use super::steps::IntervalParam;
use super::stories::{StoriesRequest, Story, StoryOrder};
use super::timeline::TimelineStep;
use super::tweets::CountedTweet;
use crate::articles::params::ArticleParams;
use crate::http::params::parse_period;

use crate::http::{
    Json, List, Listing, OutletParam, Path, PeriodParams, PostParams, Query, Routes, Table, ZoneParam,
};
use crate::runtime::Result;

pub fn routes() -> Routes<Popularity> {
    Routes::new()
        .routes(routes!(rank_articles))
        .routes(routes!(get_popularity))
        .routes(routes!(list_article_tweets))
        .routes(routes!(list_timeline))
        .routes(routes!(get_outlook))
        .routes(routes!(get_spread))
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
        "engagement",
        "section",
        "byline",
    ];
}

/// Rank articles by their tweets
#[utoipa::path(get, path = "/popularity", tag = "popularity",
    params(PeriodParams, PostParams, ArticleParams, OutletParam, ZoneParam, RankingParams, Listing),
    responses((status = 200, description = "The most first", body = List<RankedArticle>)))]
#[expect(clippy::too_many_arguments, reason = "each is a group of query parameters")]
async fn rank_articles(
    State(popularity): State<Arc<Popularity>>,
    Query(period): Query<PeriodParams>,
    Query(posts): Query<PostParams>,
    Query(articles): Query<ArticleParams>,
    Query(outlet): Query<OutletParam>,
    Query(zone): Query<ZoneParam>,
    Query(RankingParams { sort, sparklines }): Query<RankingParams>,
    listing: Listing,
) -> Result<Response> {
    let request = RankingRequest {
        filter: articles.filter(&outlet, &zone)?,
        selection: Selection { period: period.period(&zone)?, posts: posts.checked()? },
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
    /// Leave out the retweets whose original is listed, and give their number with it.
    fold: Option<bool>,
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
        "engagement.likes",
        "engagement.reposts",
        "engagement.replies",
        "engagement.quotes",
    ];
}

/// List the tweets behind an article's counts
#[utoipa::path(get, path = "/articles/{id}/tweets", tag = "popularity",
    params(("id" = String, Path, example = "ferry"), TweetParams, PostParams, PeriodParams, ZoneParam, Listing),
    responses((status = 200, description = "The tweets", body = List<CountedTweet>)))]
async fn list_article_tweets(
    State(popularity): State<Arc<Popularity>>,
    Path(id): Path<ArticleId>,
    Query(TweetParams { kind, sort, fold }): Query<TweetParams>,
    Query(posts): Query<PostParams>,
    Query(period): Query<PeriodParams>,
    Query(zone): Query<ZoneParam>,
    listing: Listing,
) -> Result<Response> {
    let selection = Selection { period: period.period(&zone)?, posts: posts.checked()? };
    let filter =
        MatchFilter { kind, selection, is_folded: fold.unwrap_or_default(), order: sort.unwrap_or_default() };
    listing
        .respond(move |after, limit| {
            popularity.clone().counted_tweets(id.clone(), filter.clone(), after, limit)
        })
        .await
}

#[derive(serde::Serialize, utoipa::ToSchema)]
struct LocalStep {
    #[serde(flatten)]
    step: TimelineStep,
    /// `start` in the zone of `tz`, as a spreadsheet reads it.
    #[schema(example = "2024-05-14 09:00")]
    local_start: String,
}

impl Table for LocalStep {
    const NAME: &str = "timeline";
    const COLUMNS: &[&str] = &["start", "linked", "related", "total", "all_tweets", "local_start"];
}

/// List the steps of an article's timeline
#[utoipa::path(get, path = "/articles/{id}/timeline", tag = "popularity",
    params(("id" = String, Path, example = "ferry"), PeriodParams, ZoneParam, IntervalParam, Listing),
    responses((status = 200, description = "The earliest first", body = List<LocalStep>)))]
async fn list_timeline(
    State(popularity): State<Arc<Popularity>>,
    Path(id): Path<ArticleId>,
    Query(period): Query<PeriodParams>,
    Query(zone): Query<ZoneParam>,
    Query(interval): Query<IntervalParam>,
    listing: Listing,
) -> Result<Response> {
    let (steps, zone) =
        (popularity.popularity(&id, interval.timeline(&period, &zone)?).await?.timeline, zone.zone()?);
    let local = |step: TimelineStep| LocalStep {
        local_start: step.start.with_timezone(&zone).format("%F %R").to_string(),
        step,
    };
    listing.respond_with(steps.into_iter().map(local).collect()).await
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct MomentParam {
    /// Go only by the tweets from before this time or date.
    at: Option<String>,
}

/// Compare an article with its outlet's usual, and forecast its first day
#[utoipa::path(get, path = "/articles/{id}/outlook", tag = "popularity", params(("id" = String, Path, example = "ferry"), MomentParam, ZoneParam),
    responses((status = 200, description = "Each part is null until there is enough history for it", body = Outlook)))]
async fn get_outlook(
    State(popularity): State<Arc<Popularity>>,
    Path(id): Path<ArticleId>,
    Query(MomentParam { at }): Query<MomentParam>,
    Query(zone): Query<ZoneParam>,
) -> Result<Json<Outlook>> {
    popularity.outlook(&id, parse_period([("", &None), ("at", &at)], zone.zone()?)?.to).await.map(Json)
}

/// See how an article spread
#[utoipa::path(get, path = "/articles/{id}/spread", tag = "popularity",
    params(("id" = String, Path, example = "ferry"), PeriodParams, ZoneParam, IntervalParam),
    responses((status = 200, description = "The posts and accounts with the most reposts, replies and quotes", body = Spread)))]
async fn get_spread(
    State(popularity): State<Arc<Popularity>>,
    Path(id): Path<ArticleId>,
    Query(period): Query<PeriodParams>,
    Query(zone): Query<ZoneParam>,
    Query(interval): Query<IntervalParam>,
) -> Result<Json<Spread>> {
    popularity.spread(&id, interval.timeline(&period, &zone)?).await.map(Json)
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct StoryParams {
    /// `newest` by default.
    #[param(inline)]
    sort: Option<StoryOrder>,
}

impl Table for Story {
    const NAME: &str = "stories";
    const COLUMNS: &[&str] =
        &["id", "title", "published_at", "total", "linked", "articles", "pinned", "lead", "angle"];
}

/// List the stories
///
/// The filters for articles select the stories that have such an article.
#[utoipa::path(get, path = "/stories", tag = "stories", params(StoryParams, PeriodParams, ArticleParams, OutletParam, ZoneParam, Listing),
    responses((status = 200, description = "The stories, with their tweets of the period", body = List<Story>)))]
async fn list_stories(
    State(popularity): State<Arc<Popularity>>,
    Query(period): Query<PeriodParams>,
    Query(zone): Query<ZoneParam>,
    Query(StoryParams { sort }): Query<StoryParams>,
    Query(articles): Query<ArticleParams>,
    Query(outlet): Query<OutletParam>,
    listing: Listing,
) -> Result<Response> {
    let request = StoriesRequest {
        filter: articles.filter(&outlet, &zone)?,
        period: period.period(&zone)?,
        order: sort.unwrap_or_default(),
    };
    listing.respond(move |after, limit| popularity.clone().stories(request.clone(), after, limit)).await
}

/// Count a story's tweets
///
/// The id of a story that has joined another gives that other.
#[utoipa::path(get, path = "/stories/{id}", tag = "stories", params(("id" = i64, Path), PeriodParams, ZoneParam),
    responses((status = 200, description = "The story", body = Story)))]
async fn get_story(
    State(popularity): State<Arc<Popularity>>,
    Path(id): Path<StoryId>,
    Query(period): Query<PeriodParams>,
    Query(zone): Query<ZoneParam>,
) -> Result<Json<Story>> {
    popularity.story(id, period.period(&zone)?).await.map(Json)
}
