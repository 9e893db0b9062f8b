//! Postgres: connecting and migrating, the private one and an outside one, and backups.

pub mod backup;
pub mod citus;
pub mod connect;
pub mod copy;
pub mod failure;
pub mod mapping;
pub mod outside;
pub mod pool;
pub mod private;
