//! This feature's routes.

mod classifiers;
mod news;

use super::Classifiers;
use crate::http::Routes;

pub fn routes() -> Routes<Classifiers> {
    classifiers::routes().merge(news::routes())
}
