//! This process's index of the tweets, kept up with the database's log.

use std::path::{Path, PathBuf};
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use arc_swap::ArcSwap;
use futures_util::{Stream, StreamExt, TryFutureExt, TryStreamExt, stream};
use newsecho_core::corpus::{Corpus, Draft, SEALED_DOCS, Segment, TweetKey, Version};
use newsecho_core::links;
use newsecho_core::records::Tweet;
use tokio::sync::Mutex;
use tokio::task::{JoinHandle, spawn_blocking};

use super::fresh_chunks::FreshChunks;
use super::sql;
use crate::ingest::chunks::{CHUNK_BYTES, CHUNK_RECORDS};
use crate::runtime::admission::cores;
use crate::runtime::{Database, Result};

/// Bounds a segment of unusually long tweets.
const SEGMENT_BYTES: usize = 48 << 20;

pub struct Index {
    db: Database,
    pub fresh_chunks: FreshChunks,
    latest: ArcSwap<Corpus>,
    empty: Corpus,
    catching_up: Mutex<()>,
    /// All tweets are being read, or have yet to be.
    is_loading: AtomicBool,
}

impl Index {
    pub fn new(db: Database, scratch_dir: PathBuf) -> Self {
        let empty = Corpus::spilling_to(Arc::new(move |bytes| {
            map_to_file(&scratch_dir, bytes).inspect_err(|error| { tracing::warn!(%error, "a part of the index stays in memory, as its scratch file could not be written"); })
        }));
        Self {
            db,
            fresh_chunks: FreshChunks::default(),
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

    /// With every tweet that has been acknowledged.
    pub async fn current(self: &Arc<Self>) -> Result<Arc<Corpus>> {
        let (known, wanted) = (self.latest(), sql::tweet_version(&self.db).await?);
        if known.version == wanted {
            self.is_loading.store(false, Ordering::Relaxed);
            return Ok(known);
        }
        // In a task of its own, so that a client who hangs up does not waste the work.
        let index = self.clone();
        tokio::spawn(async move { index.catch_up(wanted).await }).await?
    }

    async fn catch_up(&self, wanted: Version) -> Result<Arc<Corpus>> {
        let _alone = self.catching_up.lock().await;
        let known = self.latest();
        if known.version >= wanted && known.version <= sql::tweet_version(&self.db).await? {
            return Ok(known);
        }
        let mut changes = sql::tweet_changes(&self.db, known.version).await?;
        self.is_loading.fetch_or(changes.from_scratch, Ordering::Relaxed);
        let mut corpus = if changes.from_scratch { self.empty.clone() } else { Corpus::clone(&known) };
        corpus.version = changes.version;
        let removed: Vec<_> = changes.removed.iter().map(|id| TweetKey::of(id)).collect();
        let mut building = spawn_blocking(move || {
            corpus.remove(&removed);
            corpus
        });
        let mut fresh = self.fresh_chunks.take_through(changes.version);
        // After a removal, only the database knows which of a chunk's tweets still stand.
        fresh.retain(|&version, _| {
            version > known.version && !changes.from_scratch && changes.removed.is_empty()
        });
        changes.skip(|version| fresh.contains_key(&version));
        let mut drafts = pin!(
            stream::iter(fresh.into_values())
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
    written: impl Stream<Item = sqlx::Result<(Tweet, Version)>>,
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

/// A nameless file, of which the system keeps in memory only what is read.
fn map_to_file(folder: &Path, bytes: &[u8]) -> std::io::Result<bytes::Bytes> {
    let mut file = tempfile::tempfile_in(folder)?;
    std::io::Write::write_all(&mut file, bytes)?;
    // SAFETY: the file has no name and this was its only handle, so nothing can change it.
    #[allow(unsafe_code)]
    let map = unsafe { memmap2::Mmap::map(&file)? };
    Ok(bytes::Bytes::from_owner(map))
}
