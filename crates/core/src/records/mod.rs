//! The types that every layer shares.

mod article;
mod buckets;
mod byline;
pub mod collision;
mod editor_words;
mod example;
mod headline;
mod id;
mod matcher_id;
mod period;
mod tombstone;
mod tweet;

pub use article::{Article, ArticleKey, ArticleRecord, TextState};
pub use buckets::{Buckets, Interval, MAX_BUCKETS, TooManyBuckets, start_of_day};
pub use byline::{Byline, TWITTER, local_part};
pub use example::Example;
pub use headline::Headline;
pub use id::{ArticleId, InvalidId, MAX_ID_BYTES, TweetId, first_twitter_id, text_or_digits, twitter_time};
pub use matcher_id::MatcherId;
pub use period::Period;
pub use tombstone::{OPENING_CHARACTERS, Tombstone, credit};
pub use tweet::{Engagement, PostType, Tweet};

/// A moment, always in UTC.
pub type Time = chrono::DateTime<chrono::Utc>;
pub use editor_words::EditorWords;
