//! `/links`.

use axum::extract::State;
use axum::response::Response;
use utoipa_axum::routes;

use super::Routes;
use crate::http::csv::Table;
use crate::http::extract::Query;
use crate::http::filters::{OutletParam, PeriodParams, ZoneParam};
use crate::http::list::{List, Listing};
use crate::service::{Result, Service, SharedLink};

pub(super) fn routes() -> Routes {
    Routes::new().routes(routes!(rank_links))
}

impl Table for SharedLink {
    const NAME: &str = "links";
    const COLUMNS: &[&str] = &["url", "domain", "tweets", "article"];
}

/// Rank the addresses that tweets share, registered or not
#[utoipa::path(get, path = "/links", tag = "popularity", params(PeriodParams, OutletParam, ZoneParam, Listing),
    responses((status = 200, description = "The most shared first", body = List<SharedLink>)))]
async fn rank_links(
    State(service): State<Service>,
    Query(period): Query<PeriodParams>,
    Query(outlet): Query<OutletParam>,
    Query(zone): Query<ZoneParam>,
    listing: Listing,
) -> Result<Response> {
    let (period, outlet) = (period.period(&zone)?, outlet.outlet()?);
    listing
        .respond(move |after, limit| service.clone().shared_links(period, outlet.clone(), after, limit))
        .await
}
