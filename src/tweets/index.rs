//! This process's index of the tweets, kept up with the database's log.

use std::path::PathBuf;
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicI64, Ordering};

use arc_swap::ArcSwap;
use futures_util::{Stream, StreamExt, TryFutureExt, TryStreamExt, stream};
use newsecho_core::corpus::{Corpus, Draft, SEALED_DOCS, Segment, TweetKey, Version};
use newsecho_core::links;
use newsecho_core::records::{Time, Tweet};
use rustc_hash::FxHashSet;
use tokio::sync::Mutex;
use tokio::task::{JoinHandle, spawn_blocking};

use super::fresh_chunks::FreshChunks;
use super::index_files::IndexFiles;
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
    files: Arc<IndexFiles>,
    /// Whoever replaces `latest` holds it. It has the time at which the database made that version.
    replacing: Mutex<Option<Time>>,
    /// All tweets are being read, or have yet to be.
    is_loading: AtomicBool,
    saved_version: AtomicI64,
}

impl Index {
    pub fn new(db: Database, data_dir: PathBuf) -> Self {
        Self {
            db,
            fresh_chunks: FreshChunks::default(),
            latest: ArcSwap::default(),
            files: Arc::new(IndexFiles::open(data_dir)),
            replacing: Mutex::new(None),
            is_loading: AtomicBool::new(true),
            saved_version: AtomicI64::new(0),
        }
    }

    /// A start needs the log from this version on.
    pub fn saved_version(&self) -> Version {
        self.saved_version.load(Ordering::SeqCst)
    }

    /// Writes the index as far as it has got. A failure costs only time at the next start.
    pub async fn save(&self) -> Result<()> {
        if self.is_loading() {
            return Ok(());
        }
        let made_at = self.replacing.lock().await;
        let (files, known) = (self.files.clone(), self.latest());
        let corpus = Arc::new(spawn_blocking(move || files.store_all(&known)).await?);
        self.latest.store(corpus.clone());
        let (files, version, next_number) = (self.files.clone(), corpus.version, self.files.next_number());
        let made_at = { made_at }.unwrap_or_default();
        if let Err(error) = spawn_blocking(move || files.commit(&corpus, made_at, next_number)).await? {
            tracing::warn!(%error, "the index could not be saved, so the next start takes longer");
        }
        self.saved_version.store(version, Ordering::SeqCst);
        Ok(())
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
        let mut made_at = self.replacing.lock().await;
        let known = self.latest();
        if known.version >= wanted && known.version <= sql::tweet_version(&self.db).await? {
            return Ok(known);
        }
        let files = self.files.clone();
        let (known, known_at) = match *made_at {
            Some(time) => (Corpus::clone(&known), time),
            None => spawn_blocking(move || files.load()).await?.unwrap_or_default(),
        };
        // All of them, so that none outlasts a failover that loses its version.
        let chunks = self.fresh_chunks.take_all();
        let mut changes = sql::tweet_changes(&self.db, known.version, known_at).await?;
        self.is_loading.fetch_or(changes.from_scratch, Ordering::Relaxed);
        let changed_at = changes.made_at;
        let mut corpus = if changes.from_scratch { Corpus::default() } else { known };
        corpus.version = changes.version;
        let removed: Vec<_> = changes.removed.iter().map(|id| TweetKey::of(id)).collect();
        let gone = FxHashSet::from_iter(removed.iter().copied());
        let building = spawn_blocking(move || {
            corpus.remove(&removed);
            corpus
        });
        let mut fresh = Vec::new();
        for (chunk, draft) in chunks {
            let mut draft = draft.await?;
            // After a removal, only the database knows which of a chunk's tweets still stand.
            if !draft.keys().any(|key| gone.contains(&key))
                && let Some(version) = changes.skip(chunk)
            {
                draft.set_version(version);
                fresh.push(Ok(draft));
            }
        }
        let read = analysing(changes.written()).map_ok(TryFutureExt::err_into).try_buffered(cores());
        let mut corpus = self.extend_by(building, stream::iter(fresh).chain(read)).await?;
        let premature =
            Vec::from_iter(changes.into_premature(&self.db).await?.iter().map(|id| TweetKey::of(id)));
        let corpus = spawn_blocking(move || {
            corpus.remove(&premature);
            Arc::new(corpus)
        })
        .await?;
        self.latest.store(corpus.clone());
        *made_at = Some(changed_at);
        self.is_loading.store(false, Ordering::Relaxed);
        Ok(corpus)
    }

    async fn extend_by(
        &self,
        mut building: JoinHandle<Corpus>,
        drafts: impl Stream<Item = Result<Draft>>,
    ) -> Result<Corpus> {
        let mut drafts = pin!(drafts);
        let (mut batch, mut docs, mut bytes) = (Vec::new(), 0, 0);
        while let Some(draft) = drafts.try_next().await? {
            // A little more than a sealed segment's worth stays whole, as the rest would need merging.
            if docs >= SEALED_DOCS * 3 / 2 || bytes >= SEGMENT_BYTES {
                building = self.extend(building.await?, std::mem::take(&mut batch));
                (docs, bytes) = (0, 0);
            }
            (docs, bytes) = (docs + draft.len(), bytes + draft.weight());
            batch.push(draft);
        }
        Ok(self.extend(building.await?, batch).await?)
    }

    /// Works while the next batch is analysed.
    fn extend(&self, mut corpus: Corpus, batch: Vec<Draft>) -> JoinHandle<Corpus> {
        let files = self.files.clone();
        spawn_blocking(move || {
            corpus.add(Segment::of_drafts(batch));
            files.spill(corpus)
        })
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
