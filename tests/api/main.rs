//! The program as its users meet it: a real process, its real router, and a real Postgres.

mod access;
mod app;
mod articles;
mod backup;
mod counting;
mod demo;
mod embed;
mod errors;
mod keys;
mod labels;
mod lists;
mod matchers;
mod openapi;
mod popularity;
mod random_play;
mod scores;
mod servers;
mod starting;
mod tweets;
