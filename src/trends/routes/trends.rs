//! `/trends`.

use std::sync::Arc;

use axum::extract::State;
use axum::response::Response;
use serde::Deserialize;
use utoipa::IntoParams;
use utoipa_axum::routes;

use crate::http::{List, Listing, PeriodParams, Query, Routes, Table, ZoneParam};
use crate::popularity::steps::IntervalParam;
use crate::runtime::Result;
use crate::trends::Trends;
use crate::trends::item::{TrendItem, TrendsRequest};

pub fn routes() -> Routes<Trends> {
    Routes::new().routes(routes!(list_trends))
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
