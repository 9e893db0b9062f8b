//! What stays of a post that is gone: enough to know it and its retweets again, and not enough to read it.

use xxhash_rust::xxh3::xxh3_64;

use super::{Byline, Tweet};

/// Even a cut retweet repeats so many characters of its original.
pub const OPENING_CHARACTERS: usize = 80;

/// The hashes are `None` if the post was never stored.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Tombstone {
    pub opening: Option<i64>,
    pub author: Option<i64>,
    /// It left for its age. Nobody asked for it to be deleted.
    pub expired: bool,
}

impl Tombstone {
    pub fn of(tweet: &Tweet) -> Self {
        Self::of_words(&tweet.text, tweet.byline())
    }

    pub fn of_expired(text: &str) -> Self {
        Self { opening: opening(text), author: None, expired: true }
    }

    /// That of its original, for a retweet that names it only by `RT @handle: text`.
    pub fn of_credited(retweet: &Tweet) -> Option<Self> {
        let (handle, text) = credit(&retweet.text).filter(|_| retweet.retweet_of.is_none())?;
        Some(Self::of_words(text, retweet.byline().naming(handle)))
            .filter(|original| original.opening.is_some())
    }

    fn of_words(text: &str, byline: Byline) -> Self {
        let author = byline
            .handle()
            .map(|handle| xxh3_64(format!("{} {handle}", byline.platform()).as_bytes()) as i64);
        Self { opening: opening(text), author, expired: false }
    }
}

/// The handle and the text in `RT @handle: text`.
pub fn credit(text: &str) -> Option<(&str, &str)> {
    let (handle, text) = text.strip_prefix("RT @")?.split_once(':')?;
    Some((handle, text.trim_start()))
}

fn opening(text: &str) -> Option<i64> {
    let end = text.char_indices().nth(OPENING_CHARACTERS).map_or(text.len(), |(at, _)| at);
    (end > 0).then(|| xxh3_64(&text.as_bytes()[..end]) as i64)
}
