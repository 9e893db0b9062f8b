//! Ids, checked once where they enter.

use std::fmt;

use serde::de::{self, Deserializer, Visitor};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Time;

/// Room for a post's or an article's address as its id, and well inside a Postgres index entry.
pub const MAX_ID_BYTES: usize = 1024;

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("an id is 1 to {MAX_ID_BYTES} bytes of text without control characters")]
pub struct InvalidId;

fn check(id: &str) -> Result<(), InvalidId> {
    let valid = (1..=MAX_ID_BYTES).contains(&id.len()) && !id.chars().any(char::is_control);
    valid.then_some(()).ok_or(InvalidId)
}

struct TextOrDigits;

impl Visitor<'_> for TextOrDigits {
    type Value = String;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an id: a string, or a whole number of up to 19 digits")
    }

    fn visit_str<E>(self, text: &str) -> Result<String, E> {
        Ok(text.to_owned())
    }

    fn visit_u64<E>(self, number: u64) -> Result<String, E> {
        Ok(number.to_string())
    }
}

/// Reads a string, or a JSON number digit for digit.
pub fn text_or_digits<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    // A stored model's format does not say what type comes next.
    if deserializer.is_human_readable() {
        deserializer.deserialize_any(TextOrDigits)
    } else {
        deserializer.deserialize_str(TextOrDigits)
    }
}

macro_rules! id_type {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, ToSchema)]
        pub struct $name(String);

        impl $name {
            pub fn new(id: impl Into<String>) -> Result<Self, InvalidId> {
                let id = id.into();
                check(&id).map(|()| Self(id))
            }

            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str(&self.0)
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                Self::new(text_or_digits(deserializer)?).map_err(de::Error::custom)
            }
        }
    };
}

id_type! {
    /// A tweet's number, or the `uri` of a Bluesky or Mastodon post.
    TweetId
}

impl TweetId {
    /// When the tweet was made, if this is one of the ids that Twitter has given since November 2010.
    pub fn twitter_time(&self) -> Option<Time> {
        twitter_time(&self.0)
    }
}

/// The millisecond from which Twitter's ids count.
const EPOCH: i64 = 1_288_834_974_657;

/// The least id that Twitter can have given at this time.
pub fn first_twitter_id(time: Time) -> i64 {
    (time.timestamp_millis() - EPOCH).saturating_mul(1 << 22)
}

/// See `TweetId::twitter_time`.
pub fn twitter_time(id: &str) -> Option<Time> {
    let number = id.parse::<i64>().ok().filter(|&number| number >= 10_i64.pow(14))?;
    Time::from_timestamp_millis((number >> 22) + EPOCH)
}

id_type! {
    /// The id that an article was registered with, or one made from its address.
    ArticleId
}
