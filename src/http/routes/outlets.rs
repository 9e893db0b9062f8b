//! `/outlets`.

use axum::extract::State;
use axum::response::Response;
use utoipa_axum::routes;

use super::Routes;
use crate::http::csv::Table;
use crate::http::list::{List, Listing};
use crate::service::{OutletCount, Result, Service};

pub(super) fn routes() -> Routes {
    Routes::new().routes(routes!(list_outlets))
}

impl Table for OutletCount {
    const NAME: &str = "outlets";
    const COLUMNS: &[&str] = &["domain", "articles"];
}

/// List the outlets of the registered articles
#[utoipa::path(get, path = "/outlets", tag = "articles", params(Listing),
    responses((status = 200, description = "The most articles first", body = List<OutletCount>)))]
async fn list_outlets(State(service): State<Service>, listing: Listing) -> Result<Response> {
    listing.respond_with(service.outlets().await?).await
}
