//! This feature's queries.

mod records;
mod uploads;

pub use records::*;
pub use uploads::*;
