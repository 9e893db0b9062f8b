//! The program as its users meet it: a real process, its real router, and a real Postgres.

mod access;
mod alerts;
mod app;
mod articles;
mod backup;
mod counting;
mod demo;
mod embed;
mod errors;
mod keys;
mod feeds;
mod files;
mod import_export;
mod labels;
mod lists;
mod matchers;
mod openapi;
mod pages;
mod popularity;
mod random_play;
mod scores;
mod servers;
mod short_links;
mod starting;
mod tweets;
