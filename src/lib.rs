//! newsecho measures how a news article echoes on social media. `docs/architecture.md` is the map.

pub mod learn;
pub mod corpus;
pub mod links;
pub mod records;
pub mod text;
