//! This feature's queries.

mod courses;
mod engagement;
mod expired;
mod ranking;
mod selection;
mod sparklines;
mod stories;
mod tallies;
mod tweets;

pub use courses::*;
pub use engagement::*;
pub use expired::*;
pub use ranking::*;
pub use selection::*;
pub use sparklines::*;
pub use stories::*;
pub use tallies::*;
pub use tweets::*;
