//! This feature's queries.

mod expired;
mod ranking;
mod sparklines;
mod stories;
mod tallies;
mod tweets;

pub use expired::*;
pub use ranking::*;
pub use sparklines::*;
pub use stories::*;
pub use tallies::*;
pub use tweets::*;
