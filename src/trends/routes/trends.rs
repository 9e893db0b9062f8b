//! `/trends`.

use std::sync::Arc;

use axum::extract::State;
use axum::response::Response;
use newsecho_core::records::Tweet;
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::routes;

use crate::http::{List, Listing, Path, PeriodParams, Query, Routes, Table, ZoneParam};
use crate::popularity::steps::IntervalParam;
use crate::runtime::Result;
use crate::trends::Trends;
use crate::trends::item::{TrendItem, TrendsRequest};

pub fn routes() -> Routes<Trends> {
    Routes::new().routes(routes!(list_trends)).routes(routes!(list_trend_tweets))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct CoveredParam {
    /// `false` gives only the trends that no article covers, and `true` only the others.
    covered: Option<bool>,
}

impl Table for TrendItem {
    const NAME: &str = "trends";
    const COLUMNS: &[&str] = &[
        "label",
        "terms",
        "score",
        "growth",
        "lead_authors",
        "expected_authors",
        "tweets",
        "authors",
        "covered",
        "category.by_text.label",
        "category.by_network.label",
        "period.from",
        "period.to",
        "has_baseline",
    ];
}

/// List the words and hashtags that more people use than the time before predicts
///
/// Without `to` the period ends with the newest tweet, and without `from` it is a day long.
#[utoipa::path(get, path = "/trends", tag = "trends",
    params(PeriodParams, CoveredParam, ZoneParam, IntervalParam, Listing),
    responses((status = 200, description = "The surest first", body = List<TrendItem>)))]
async fn list_trends(
    State(trends): State<Arc<Trends>>,
    Query(period): Query<PeriodParams>,
    Query(CoveredParam { covered }): Query<CoveredParam>,
    Query(zone): Query<ZoneParam>,
    Query(interval): Query<IntervalParam>,
    listing: Listing,
) -> Result<Response> {
    let timeline = interval.timeline(&period, &zone)?;
    listing
        .respond(move |after, limit| trends.clone().trends(TrendsRequest { timeline, covered }, after, limit))
        .await
}

/// List a trend's tweets
///
/// Give the `from` and `to` of the trend's own `period`.
#[utoipa::path(get, path = "/trends/{id}/tweets", tag = "trends", params(("id" = String, Path), PeriodParams, ZoneParam, Listing),
    responses((status = 200, description = "The newest first", body = List<Tweet>)))]
async fn list_trend_tweets(
    State(trends): State<Arc<Trends>>,
    Path(id): Path<String>,
    Query(period): Query<PeriodParams>,
    Query(zone): Query<ZoneParam>,
    listing: Listing,
) -> Result<Response> {
    let period = period.period(&zone)?;
    listing.respond(move |after, limit| trends.clone().trend_tweets(id.clone(), period, after, limit)).await
}
