//! This feature's queries.

mod fits;
mod labels;
mod matchers;
mod matches;
mod results;
mod shards;
mod specs;
mod story_posts;

pub use fits::*;
pub use labels::*;
pub use matchers::*;
pub use matches::*;
pub use results::*;
pub use shards::*;
pub use specs::*;
pub use story_posts::*;
