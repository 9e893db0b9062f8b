//! `/matches`.

use std::sync::Arc;

use axum::extract::State;
use axum::response::Response;
use utoipa_axum::routes;

use crate::counting::Counting;
use crate::counting::movements::Movement;
use crate::http::list::Resumable;
use crate::http::{Listing, Routes, Table};
use crate::runtime::Result;

pub fn routes() -> Routes<Counting> {
    Routes::new().routes(routes!(list_matches))
}

impl Table for Movement {
    const NAME: &str = "matches";
    const COLUMNS: &[&str] = &["article", "tweet", "kind"];
}

/// List what counts for every article, and then each change
///
/// Apply the items in order to a table whose key is `article` and `tweet`, and remove a row whose `kind` is null. Keep `resume`:
/// as the `cursor` of a call within 14 days, it gives what has changed since.
#[utoipa::path(get, path = "/matches", tag = "popularity", params(Listing),
    responses((status = 200, description = "In the order in which they are to be applied", body = Resumable<Movement>)))]
async fn list_matches(State(counting): State<Arc<Counting>>, listing: Listing) -> Result<Response> {
    listing.respond_resumably(move |after, limit| counting.clone().movements(after, limit)).await
}
