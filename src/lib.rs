//! The newsecho server, with a folder for each feature. `docs/architecture.md` is the map.

mod alerts;
mod articles;
mod classifiers;
pub mod cli;
mod counting;
mod embed;
pub mod encoder;
mod expiry;
mod follows;
pub mod http;
mod ingest;
mod keys;
mod links;
mod popularity;
pub mod runtime;
mod sources;
mod status;
mod stories;
mod topics;
mod trends;
mod tweets;
mod uploads;
mod verify;
