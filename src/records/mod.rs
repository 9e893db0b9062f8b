//! The types that every layer shares.

mod article;
mod buckets;
mod example;
mod headline;
mod id;
mod matcher_id;
mod period;
mod tweet;

pub use article::{Article, ArticleKey, ArticleRecord, TextState};
pub use buckets::{Buckets, Interval, MAX_BUCKETS, TooManyBuckets, start_of_day};
pub use example::Example;
pub use headline::Headline;
pub use id::{ArticleId, InvalidId, MAX_ID_BYTES, TweetId, text_or_digits};
pub use matcher_id::MatcherId;
pub use period::Period;
pub use tweet::{Engagement, PostType, Tweet};

/// A moment, always in UTC.
pub type Time = chrono::DateTime<chrono::Utc>;
