//! Ids and handles as hashes, which are the same in every process.

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::records::Tweet;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable, Serialize, Deserialize)]
#[repr(transparent)]
pub struct TweetKey(pub u64);

impl TweetKey {
    pub fn of(id: &str) -> Self {
        Self(xxh3_64(id.as_bytes()))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable, Serialize, Deserialize)]
#[repr(transparent)]
pub struct AuthorKey(pub u64);

impl AuthorKey {
    /// Handles are the same in any case, with or without their `@`.
    pub fn of(handle: &str) -> Self {
        Self(xxh3_64(handle.trim_start_matches('@').to_lowercase().as_bytes()))
    }

    pub fn of_tweet(tweet: &Tweet) -> Option<Self> {
        // The seed keeps the account numbered 12 apart from the one named "12".
        let by_id = || tweet.author_id.as_ref().map(|id| Self(xxh3_64_with_seed(id.as_bytes(), 1)));
        tweet.author.as_deref().map(Self::of).or_else(by_id)
    }
}
