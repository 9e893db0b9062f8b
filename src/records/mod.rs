//! The types that every layer shares.

mod article;
mod id;
mod period;
mod tweet;

pub use article::ArticleRecord;
pub use id::{ArticleId, InvalidId, MAX_ID_BYTES, TweetId};
pub use period::Period;
pub use tweet::{Engagement, PostType, Tweet};

/// A moment, always in UTC.
pub type Time = chrono::DateTime<chrono::Utc>;
