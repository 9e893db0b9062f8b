//! `/topics`.

use axum::extract::State;
use axum::response::Response;
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::routes;

use super::Routes;
use crate::http::csv::Table;
use crate::http::extract::Query;
use crate::http::filters::{ArticleParams, IntervalParam, OutletParam, PeriodParams, ZoneParam};
use crate::http::list::{List, Listing};
use crate::service::{Result, Service, TopicItem, TopicsRequest};
use crate::topics::{Factor, Method};

pub(super) fn routes() -> Routes {
    Routes::new().routes(routes!(rank_topics))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct TopicParams {
    /// `stories` by default.
    #[param(inline)]
    method: Option<Method>,
    /// `score` by default.
    #[param(inline)]
    sort: Option<Factor>,
}

impl Table for TopicItem {
    const NAME: &str = "topics";
    const COLUMNS: &[&str] = &[
        "label",
        "terms",
        "score",
        "media_focus",
        "user_attention",
        "user_interaction",
        "tweets",
        "authors",
        "interactions",
        "articles",
    ];
}

/// Rank the topics that the media and the public care about
///
/// A period's articles are those published in it, and those with tweets in it. Without `from` and `to` it
/// covers everything, undated records included.
#[utoipa::path(get, path = "/topics", tag = "topics",
    params(TopicParams, PeriodParams, ArticleParams, OutletParam, ZoneParam, IntervalParam, Listing),
    responses((status = 200, description = "The highest first", body = List<TopicItem>)))]
#[expect(clippy::too_many_arguments, reason = "each is a group of query parameters")]
async fn rank_topics(
    State(service): State<Service>,
    Query(TopicParams { method, sort }): Query<TopicParams>,
    Query(period): Query<PeriodParams>,
    Query(zone): Query<ZoneParam>,
    Query(articles): Query<ArticleParams>,
    Query(outlet): Query<OutletParam>,
    Query(interval): Query<IntervalParam>,
    listing: Listing,
) -> Result<Response> {
    let request = TopicsRequest {
        method: method.unwrap_or_default(),
        order: sort.unwrap_or_default(),
        articles: articles.filter(&outlet, &zone)?,
        timeline: interval.timeline(&period, &zone)?,
    };
    listing.respond(move |after, limit| service.clone().topics(request.clone(), after, limit)).await
}
