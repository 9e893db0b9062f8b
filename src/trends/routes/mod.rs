//! This feature's routes.

mod labelled;
mod trends;

use super::Trends;
use crate::http::Routes;

pub fn routes() -> Routes<Trends> {
    labelled::routes().merge(trends::routes())
}
