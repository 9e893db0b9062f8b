//! Ids and handles as hashes, which are the same in every process.

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::records::{Byline, TWITTER, local_part};

/// Counts the committed changes to the tweets, in the order of their commits.
pub type Version = i64;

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

    /// The same for a handle or an id on any platform and instance.
    pub(super) fn loosely(name: &str) -> Self {
        Self::of(local_part(name))
    }

    /// A handle that could be any platform's has the platform's name before it, except on Twitter.
    pub fn of_handle(platform: &str, handle: &str) -> Self {
        let names_itself = match platform {
            "bluesky" => handle.contains('.'),
            "mastodon" => handle.contains('@'),
            platform => platform == TWITTER,
        };
        if names_itself { Self::of(handle) } else { Self::of(&format!("{platform}:{handle}")) }
    }

    /// By the handle, as mentions and follows name an account, or else by its id.
    pub fn of_byline(byline: Byline) -> Option<Self> {
        let by_handle = byline.handle().map(|handle| Self::of_handle(byline.platform(), &handle));
        by_handle.or_else(|| Self::of_account_id(byline))
    }

    pub fn of_account_id(byline: Byline) -> Option<Self> {
        // The seed keeps the account numbered 12 apart from the one named "12", and from another platform's.
        let seed = xxh3_64(byline.platform().as_bytes());
        byline.account_id().map(|id| Self(xxh3_64_with_seed(id.as_bytes(), seed)))
    }
}
