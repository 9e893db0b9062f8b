//! This process's index of the tweets, kept up with the database's log.

use std::path::PathBuf;
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use arc_swap::ArcSwap;
use futures_util::{Stream, StreamExt, TryFutureExt, TryStreamExt, stream};
use tokio::sync::Mutex;
use tokio::task::{JoinHandle, spawn_blocking};

use super::handover::Handover;
use super::heavy::cores;
use super::uploads::{CHUNK_BYTES, CHUNK_RECORDS};
use super::{Result, Service};
use crate::corpus::{Corpus, Draft, SEALED_DOCS, Segment, TweetKey, Version};
use crate::links;
use crate::records::Tweet;
use crate::store::{self, Store};

/// Bounds a segment of unusually long tweets.
const SEGMENT_BYTES: usize = 48 << 20;

pub(super) struct Index {
    pub handover: Handover,
    latest: ArcSwap<Corpus>,
    empty: Corpus,
    catching_up: Mutex<()>,
    /// All tweets are being read, or have yet to be.
    is_loading: AtomicBool,
}

impl Index {
    pub fn new(scratch_dir: PathBuf) -> Self {
        let empty = Corpus::spilling_to(scratch_dir);
        Self {
            handover: Handover::default(),
            latest: ArcSwap::from_pointee(empty.clone()),
            empty,
            catching_up: Mutex::new(()),
            is_loading: AtomicBool::new(true),
        }
    }

    /// At once, however far behind.
    pub fn latest(&self) -> Arc<Corpus> {
        self.latest.load_full()
    }

    pub fn is_loading(&self) -> bool {
        self.is_loading.load(Ordering::Relaxed)
    }

    async fn catch_up(&self, store: &Store, wanted: Version) -> Result<Arc<Corpus>> {
        let _alone = self.catching_up.lock().await;
        let known = self.latest();
        if known.version >= wanted && known.version <= store.tweet_version().await? {
            return Ok(known);
        }
        let mut changes = store.tweet_changes(known.version).await?;
        self.is_loading.fetch_or(changes.from_scratch, Ordering::Relaxed);
        let mut corpus = if changes.from_scratch { self.empty.clone() } else { Corpus::clone(&known) };
        corpus.version = changes.version;
        let removed: Vec<_> = changes.removed.iter().map(|id| TweetKey::of(id)).collect();
        let mut building = spawn_blocking(move || {
            corpus.remove(&removed);
            corpus
        });
        let mut handed = self.handover.take_through(changes.version);
        // After a removal, only the database knows which of a chunk's tweets still stand.
        handed.retain(|&version, _| {
            version > known.version && !changes.from_scratch && changes.removed.is_empty()
        });
        changes.skip(|version| handed.contains_key(&version));
        let mut drafts = pin!(
            stream::iter(handed.into_values())
                .map(Ok)
                .chain(analysing(changes.written()))
                .map_ok(TryFutureExt::err_into)
                .try_buffered(cores())
        );
        let (mut batch, mut docs, mut bytes) = (Vec::new(), 0, 0);
        while let Some(draft) = drafts.try_next().await? {
            // A little more than a sealed segment's worth stays whole, as the rest would need merging.
            if docs >= SEALED_DOCS * 3 / 2 || bytes >= SEGMENT_BYTES {
                building = extend(building.await?, std::mem::take(&mut batch));
                (docs, bytes) = (0, 0);
            }
            (docs, bytes) = (docs + draft.len(), bytes + draft.weight());
            batch.push(draft);
        }
        let corpus = Arc::new(extend(building.await?, batch).await?);
        self.latest.store(corpus.clone());
        self.is_loading.store(false, Ordering::Relaxed);
        Ok(corpus)
    }
}

/// Starts the analysis of each chunk as soon as it is read.
fn analysing(
    written: impl Stream<Item = store::Result<(Tweet, Version)>>,
) -> impl Stream<Item = Result<JoinHandle<Draft>>> {
    let analyse = |chunk: Vec<(Tweet, Version)>| {
        spawn_blocking(move || {
            let mut draft = Draft::default();
            chunk.iter().for_each(|(tweet, version)| draft.push(tweet, &links::of_tweet(tweet), *version));
            draft
        })
    };
    async_stream::try_stream! {
        let (mut written, mut chunk, mut bytes) = (pin!(written), Vec::new(), 0);
        while let Some((tweet, version)) = written.try_next().await? {
            bytes += tweet.weight();
            chunk.push((tweet, version));
            if chunk.len() == CHUNK_RECORDS || bytes >= CHUNK_BYTES {
                bytes = 0;
                yield analyse(std::mem::take(&mut chunk));
            }
        }
        yield analyse(chunk);
    }
}

/// Works while the next batch is analysed.
fn extend(mut corpus: Corpus, batch: Vec<Draft>) -> JoinHandle<Corpus> {
    spawn_blocking(move || {
        corpus.add(Segment::of_drafts(batch));
        corpus
    })
}

impl Service {
    /// The index with every tweet that has been acknowledged.
    pub(super) async fn corpus(&self) -> Result<Arc<Corpus>> {
        let (known, wanted) = (self.index.latest(), self.store.tweet_version().await?);
        if known.version == wanted {
            self.index.is_loading.store(false, Ordering::Relaxed);
            return Ok(known);
        }
        // In a task of its own, so that a client who hangs up does not waste the work.
        let service = self.clone();
        tokio::spawn(async move { service.index.catch_up(&service.store, wanted).await }).await?
    }
}
