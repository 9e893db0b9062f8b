//! The server's outbound HTTP. Every address that a user chooses goes through one guarded client.

pub mod address;
pub mod client;
pub mod error;
pub mod fetch_jobs;
pub mod guard;
pub mod platforms;
#[cfg(test)]
mod tests;
