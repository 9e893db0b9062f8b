//! The inverted index of the stored tweets, as immutable segments.
//!
//! Postgres holds the tweets. Each process derives its own `Corpus` from them, and a reader keeps the
//! snapshot that it took for as long as it likes.

mod build;
mod changes;
mod column;
mod deleted;
mod doc;
mod draft;
mod file;
mod keys;
mod pool;
mod postings;
mod search;
mod segment;
mod short_links;
mod snapshot;

pub use changes::Changes;
pub use doc::Doc;
pub use draft::Draft;
pub use file::FILE_FORMAT;
pub use keys::{AuthorKey, TweetKey, Version};
pub use pool::{Pool, Slice, Usage};
pub use search::{Search, SearchPlace};
pub use segment::Segment;
pub use short_links::Resolution;
pub use snapshot::{Corpus, SEALED_DOCS};

#[cfg(test)]
mod tests;
