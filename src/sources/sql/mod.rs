//! This feature's queries.

mod gaps;
mod posts;
mod sources;
mod turns;

pub use gaps::*;
pub use posts::*;
pub use sources::*;
pub use turns::*;
