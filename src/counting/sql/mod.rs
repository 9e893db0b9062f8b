//! This feature's queries.

mod labels;
mod matchers;
mod matches;
mod results;
mod shards;
mod specs;

pub use labels::*;
pub use matchers::*;
pub use matches::*;
pub use results::*;
pub use shards::*;
pub use specs::*;
