//! This feature's routes.

mod labels;
mod matchers;
mod movements;
mod scores;

use super::Counting;
use crate::http::Routes;

pub fn routes() -> Routes<Counting> {
    labels::routes().merge(movements::routes()).merge(matchers::routes()).merge(scores::routes())
}
