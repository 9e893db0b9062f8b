//! Addresses: every spelling of one is the same `CanonicalUrl`, and different ones never are.

mod canonical;
mod date;
mod find;
mod host;
mod path;
mod query;
mod shorteners;
mod wrappers;

pub use canonical::{CanonicalUrl, InvalidUrl, LinkKey, MAX_URL_BYTES};
pub use date::date_in;
pub use find::{as_shared, in_text, of_tweet};
pub use host::{domain_of, is_within};
pub use shorteners::Shorteners;

/// Raise it when any address gets another canonical spelling. The stored keys and the index are then made again.
pub const RULES_VERSION: u32 = 2;

#[cfg(test)]
mod tests;
