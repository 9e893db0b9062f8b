//! The server's outbound HTTP. Every address that a user chooses goes through one guarded client.

mod address;
mod client;
mod error;
mod guard;
mod hub;
#[cfg(test)]
mod tests;
mod webhook;

pub use client::{Document, Fetcher, Validators};
pub use error::FetchError;
pub use guard::AllowedHosts;
pub use hub::{HubError, encoder_folder};
pub use webhook::{Secret, site_of};
