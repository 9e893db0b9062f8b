//! Chunks that this process has just saved, analysed for its index so that it need not read them back.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use newsecho_core::corpus::{Draft, SEALED_DOCS};
use newsecho_core::links::{self, CanonicalUrl};
use newsecho_core::records::Tweet;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::task::{JoinHandle, spawn_blocking};

use super::sql::ChunkNumber;
use crate::runtime::admission::cores;
use crate::runtime::{Error, Result, locked};

/// An index that falls further behind than this, in bytes of records, reads from the database.
const MAX_BYTES: usize = 96 << 20;

pub struct FreshChunks {
    waiting: Mutex<BTreeMap<ChunkNumber, Chunk>>,
    /// Records take more room than their drafts, so an upload waits when analysis falls behind.
    analysing: Arc<Semaphore>,
}

struct Chunk {
    draft: JoinHandle<Draft>,
    tweets: usize,
    bytes: usize,
}

impl Default for FreshChunks {
    fn default() -> Self {
        Self { waiting: Mutex::default(), analysing: Arc::new(Semaphore::new(cores() + 2)) }
    }
}

impl FreshChunks {
    pub async fn room(&self) -> Result<OwnedSemaphorePermit> {
        self.analysing.clone().acquire_owned().await.map_err(Error::internal)
    }

    /// `tweets` must be exactly the rows that the chunk wrote, and `links` those of each, if they are known.
    pub fn offer(
        &self,
        number: ChunkNumber,
        tweets: Arc<Vec<Tweet>>,
        links: Option<Vec<Vec<CanonicalUrl>>>,
        room: OwnedSemaphorePermit,
    ) {
        let (count, bytes) = (tweets.len(), tweets.iter().map(Tweet::weight).sum());

        let mut waiting = locked(&self.waiting);
        if waiting.values().map(|chunk| chunk.bytes).sum::<usize>() + bytes <= MAX_BYTES {
            let draft = spawn_blocking(move || {
                let links = links.unwrap_or_else(|| tweets.iter().map(links::of_tweet).collect());
                let mut draft = Draft::default();
                tweets.iter().zip(&links).for_each(|(tweet, links)| draft.push(tweet, links, 0));
                drop(room);
                draft
            });
            waiting.insert(number, Chunk { draft, tweets: count, bytes });
        }
    }

    /// True while the chunks are too few to make a full segment, and there is room for more.
    pub fn is_filling(&self) -> bool {
        let waiting = locked(&self.waiting);
        (1..SEALED_DOCS).contains(&waiting.values().map(|chunk| chunk.tweets).sum())
            && waiting.values().map(|chunk| chunk.bytes).sum::<usize>() < MAX_BYTES / 2
    }

    /// The drafts have yet to be given their versions.
    pub fn take_all(&self) -> Vec<(ChunkNumber, JoinHandle<Draft>)> {
        let taken = std::mem::take(&mut *locked(&self.waiting));
        taken.into_iter().map(|(number, chunk)| (number, chunk.draft)).collect()
    }
}
