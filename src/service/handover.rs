//! Chunks that this process has just saved, kept for its index so that it need not read them back.

use std::collections::BTreeMap;
use std::sync::Mutex;

use super::locked;
use crate::corpus::Version;
use crate::records::Tweet;

/// An index that falls further behind than this reads from the database.
const MAX_BYTES: usize = 32 << 20;

/// During an upload the index waits for so much, some 16,000 plain tweets, as fewer segments need less merging.
const SEGMENT_BYTES: usize = 8 << 20;

#[derive(Default)]
pub(super) struct Handover(Mutex<Waiting>);

#[derive(Default)]
struct Waiting {
    chunks: BTreeMap<Version, Vec<Tweet>>,
    bytes: usize,
}

fn weight(tweets: &[Tweet]) -> usize {
    size_of_val(tweets) + tweets.iter().map(Tweet::weight).sum::<usize>()
}

impl Handover {
    /// `tweets` must be exactly the rows that `version` wrote.
    pub fn offer(&self, version: Version, tweets: Vec<Tweet>) {
        let (bytes, mut waiting) = (weight(&tweets), locked(&self.0));
        if waiting.bytes + bytes <= MAX_BYTES {
            waiting.bytes += bytes;
            waiting.chunks.insert(version, tweets);
        }
    }

    pub fn is_filling(&self) -> bool {
        (1..SEGMENT_BYTES).contains(&locked(&self.0).bytes)
    }

    pub fn take_through(&self, version: Version) -> BTreeMap<Version, Vec<Tweet>> {
        let mut waiting = locked(&self.0);
        let later = waiting.chunks.split_off(&(version + 1));
        let bytes = later.values().map(|tweets| weight(tweets)).sum();
        std::mem::replace(&mut *waiting, Waiting { chunks: later, bytes }).chunks
    }
}
