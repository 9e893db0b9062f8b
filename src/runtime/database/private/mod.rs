//! The private Postgres: a cluster inside the data directory, on a Unix socket that only its owner can reach.

mod account;
mod cluster;
mod kept;
mod programs;
mod server;

pub use cluster::Cluster;
pub use server::PrivatePostgres;
