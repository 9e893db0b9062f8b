//! This feature's queries.

mod counts;
mod fits;
mod labels;
mod match_log;
mod matchers;
mod matches;
mod results;
mod samples;
mod shards;
mod specs;
mod story_posts;

pub use fits::*;
pub use labels::*;
pub use match_log::*;
pub use matchers::*;
pub use matches::*;
pub use results::*;
pub use samples::*;
pub use shards::*;
pub use specs::*;
pub use story_posts::*;
