//! `/popularity`, and an article's counts with the tweets behind them.

use axum::extract::State;
use axum::response::Response;
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::routes;

use super::Routes;
use crate::http::csv::Table;
use crate::http::extract::{Json, Path, Query};
use crate::http::filters::{ArticleParams, IntervalParam, OutletParam, PeriodParams, ZoneParam};
use crate::http::list::{List, Listing};
use crate::records::ArticleId;
use crate::service::{
    CountedTweet, Kind, MatchFilter, MatchOrder, Popularity, RankedArticle, Ranking, RankingRequest, Result,
    Service,
};

pub(super) fn routes() -> Routes {
    Routes::new()
        .routes(routes!(rank_articles))
        .routes(routes!(get_popularity))
        .routes(routes!(list_article_tweets))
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
    State(service): State<Service>,
    Query(period): Query<PeriodParams>,
    Query(articles): Query<ArticleParams>,
    Query(outlet): Query<OutletParam>,
    Query(zone): Query<ZoneParam>,
    Query(RankingParams { sort, sparklines }): Query<RankingParams>,
    listing: Listing,
) -> Result<Response> {
    let request = RankingRequest {
        filter: articles.filter(&outlet, &zone)?,
        period: period.period(&zone)?,
        ranking: sort.unwrap_or_default(),
        sparklines: sparklines.unwrap_or_default(),
    };
    listing.respond(move |after, limit| service.clone().ranking(request.clone(), after, limit)).await
}

/// Count an article's tweets
#[utoipa::path(get, path = "/articles/{id}/popularity", tag = "popularity",
    params(("id" = String, Path, example = "ferry"), PeriodParams, ZoneParam, IntervalParam),
    responses((status = 200, description = "The counts and their timeline", body = Popularity)))]
async fn get_popularity(
    State(service): State<Service>,
    Path(id): Path<ArticleId>,
    Query(period): Query<PeriodParams>,
    Query(zone): Query<ZoneParam>,
    Query(interval): Query<IntervalParam>,
) -> Result<Json<Popularity>> {
    let request = interval.timeline(&period, &zone)?;
    service.popularity(&id, request).await.map(Json)
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct TweetParams {
    /// Both by default.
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
    State(service): State<Service>,
    Path(id): Path<ArticleId>,
    Query(TweetParams { kind, sort }): Query<TweetParams>,
    Query(period): Query<PeriodParams>,
    Query(zone): Query<ZoneParam>,
    listing: Listing,
) -> Result<Response> {
    let linked = kind.map(|kind| kind == Kind::Linked);
    let filter = MatchFilter { linked, period: period.period(&zone)?, order: sort.unwrap_or_default() };
    listing
        .respond(move |after, limit| service.clone().counted_tweets(id.clone(), filter, after, limit))
        .await
}
