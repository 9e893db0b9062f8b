//! This feature's queries.

mod alerts;
mod checks;
mod deliveries;

pub use alerts::*;
pub use checks::*;
pub use deliveries::*;
