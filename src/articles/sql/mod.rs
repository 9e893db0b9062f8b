//! This feature's queries.

mod articles;
mod catalog;
mod feeds;

pub use articles::*;
pub use catalog::*;
pub use feeds::*;
