//! newsecho measures how a news article echoes on social media. `docs/architecture.md` is the map.

pub mod audience;
pub mod classify;
pub mod cli;
pub mod corpus;
pub mod fetch;
pub mod formats;
pub mod graph;
pub mod http;
pub mod learn;
pub mod links;
pub mod matching;
pub mod records;
pub mod service;
pub mod store;
pub mod text;
pub mod topics;
pub mod trends;
pub mod verify;
