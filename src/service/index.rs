//! This process's index of the tweets, kept up with the database's log.

use std::path::PathBuf;
use std::pin::pin;
use std::sync::Arc;

use arc_swap::ArcSwap;
use futures_util::{StreamExt, TryStreamExt, stream};
use tokio::sync::Mutex;
use tokio::task::{JoinHandle, spawn_blocking};

use super::handover::Handover;
use super::{Result, Service};
use crate::corpus::{Corpus, Segment, TweetKey, Version};
use crate::records::Tweet;
use crate::store::Store;

/// A batch becomes a segment. These bound the tweets held at once; a full one needs no merging.
const BATCH_TWEETS: usize = 1 << 16;
const BATCH_BYTES: usize = 24 << 20;

pub(super) struct Index {
    pub handover: Handover,
    latest: ArcSwap<Corpus>,
    empty: Corpus,
    catching_up: Mutex<()>,
}

impl Index {
    pub fn new(scratch_dir: PathBuf) -> Self {
        let empty = Corpus::spilling_to(scratch_dir);
        Self {
            handover: Handover::default(),
            latest: ArcSwap::from_pointee(empty.clone()),
            empty,
            catching_up: Mutex::new(()),
        }
    }

    /// At once, however far behind.
    pub fn latest(&self) -> Arc<Corpus> {
        self.latest.load_full()
    }

    async fn catch_up(&self, store: &Store, wanted: Version) -> Result<Arc<Corpus>> {
        let _alone = self.catching_up.lock().await;
        let known = self.latest();
        if known.version >= wanted && known.version <= store.tweet_version().await? {
            return Ok(known);
        }
        let mut changes = store.tweet_changes(known.version).await?;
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
        let handed = handed
            .into_iter()
            .flat_map(|(version, tweets)| tweets.into_iter().map(move |tweet| Ok((tweet, version))));
        let mut written = pin!(stream::iter(handed).chain(changes.written()));
        let (mut batch, mut bytes) = (Vec::new(), 0);
        while let Some((tweet, version)) = written.try_next().await? {
            bytes += tweet.weight();
            batch.push((tweet, version));
            if batch.len() == BATCH_TWEETS || bytes >= BATCH_BYTES {
                building = extend(building.await?, std::mem::take(&mut batch));
                bytes = 0;
            }
        }
        let corpus = Arc::new(extend(building.await?, batch).await?);
        self.latest.store(corpus.clone());
        Ok(corpus)
    }
}

/// Works while the next batch is read.
fn extend(mut corpus: Corpus, batch: Vec<(Tweet, Version)>) -> JoinHandle<Corpus> {
    spawn_blocking(move || {
        corpus.add(Segment::of_tweets(batch.iter().map(|(tweet, version)| (tweet, *version))));
        corpus
    })
}

impl Service {
    /// The index with every tweet that has been acknowledged.
    pub(super) async fn corpus(&self) -> Result<Arc<Corpus>> {
        let (known, wanted) = (self.index.latest(), self.store.tweet_version().await?);
        if known.version == wanted {
            return Ok(known);
        }
        // In a task of its own, so that a client who hangs up does not waste the work.
        let service = self.clone();
        tokio::spawn(async move { service.index.catch_up(&service.store, wanted).await }).await?
    }
}
