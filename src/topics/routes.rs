//! `/topics`.

use std::sync::Arc;

use axum::extract::State;
use axum::response::Response;
use newsecho_core::topics::{Factor, Method};
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::routes;

use super::item::TopicItem;
use super::{Topics, TopicsRequest};
use crate::articles::params::ArticleParams;
use crate::http::{List, Listing, OutletParam, PeriodParams, Query, Routes, Table, ZoneParam};
use crate::popularity::steps::IntervalParam;
use crate::runtime::Result;

pub fn routes() -> Routes<Topics> {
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
        "story_id",
        "gap",
    ];
}

/// Rank the topics that the media and the public care about
///
/// A period's articles are those published in it, and those with tweets in it. Without `from` and `to` it
/// covers everything, undated records included. Of more than 20,000 articles, those with the most tweets are taken.
#[utoipa::path(get, path = "/topics", tag = "topics",
    params(TopicParams, PeriodParams, ArticleParams, OutletParam, ZoneParam, IntervalParam, Listing),
    responses((status = 200, description = "The highest first", body = List<TopicItem>)))]
#[expect(clippy::too_many_arguments, reason = "each is a group of query parameters")]
async fn rank_topics(
    State(topics): State<Arc<Topics>>,
    Query(TopicParams { method, sort }): Query<TopicParams>,
    Query(period): Query<PeriodParams>,
    Query(zone): Query<ZoneParam>,
    Query(selection): Query<ArticleParams>,
    Query(outlet): Query<OutletParam>,
    Query(interval): Query<IntervalParam>,
    listing: Listing,
) -> Result<Response> {
    let request = TopicsRequest {
        method: method.unwrap_or_default(),
        order: sort.unwrap_or_default(),
        articles: selection.filter(&outlet, &zone)?,
        timeline: interval.timeline(&period, &zone)?,
    };
    listing.respond(move |after, limit| topics.clone().topics(request.clone(), after, limit)).await
}
