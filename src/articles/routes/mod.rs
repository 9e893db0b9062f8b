//! This feature's routes.

mod articles;
mod feeds;

use super::Articles;
use crate::http::Routes;

pub fn routes() -> Routes<Articles> {
    articles::routes().merge(feeds::routes())
}
