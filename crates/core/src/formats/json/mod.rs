//! JSON, JSON Lines and anything between them.

mod frames;
mod mend;
mod scan;
mod value;

pub use frames::Frames;
pub use mend::mended;
pub use value::{Json, Object};

/// Keys under which APIs and exports put their list of records.
pub const LIST_KEYS: &[&str] = &[
    "items",
    "tweets",
    "statuses",
    "posts",
    "feed",
    "articles",
    "results",
    "records",
    "messages",
    "orderedItems",
    "data",
];
