//! Deciding which heavy work runs now, which waits, and which is refused.
//!
//! Requests that compute come first, then uploads, and then the work that nobody waits for.

pub mod disk;
pub mod limit;
pub mod low_priority;

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use self::disk::DiskReserve;
use self::limit::Limit;
use self::low_priority::LowPriority;
use super::changes::Changes;
use super::codes;
use super::error::{Error, Result};
use super::lock::locked;

/// Requests that may be computing or waiting to. More would only wait longer than a client does.
const MAX_COMPUTATIONS: usize = 256;
const MAX_UPLOADS: usize = 16;

/// With more tweets than this waiting to be matched, a new upload of tweets is refused and a running one is slowed.
const MAX_TWEETS_PENDING: i64 = 5_000_000;

/// Longer than the gaps of a batch job that sends as fast as it can.
const BETWEEN_CHUNKS: Duration = Duration::from_millis(500);
pub const BETWEEN_REQUESTS: Duration = Duration::from_millis(30);

/// Someone who uploads in parts leaves gaps between them.
const QUIET_SECONDS: f64 = 0.25;

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// Cheap to clone.
#[derive(Clone)]
pub struct Admission {
    changes: Changes,
    computations: Limit,
    running: Arc<Semaphore>,
    uploads: Limit,
    last_chunk_at: Arc<Mutex<Instant>>,
    pub disk_reserve: Option<DiskReserve>,
}

impl Admission {
    pub fn new(changes: Changes, disk_reserve: Option<DiskReserve>) -> Self {
        Self {
            changes,
            computations: Limit::new(MAX_COMPUTATIONS, "heavy requests at once", codes::BUSY),
            running: Arc::new(Semaphore::new(2 * cores())),
            uploads: Limit::new(MAX_UPLOADS, "uploads at once", codes::BUSY),
            last_chunk_at: Arc::new(Mutex::new(Instant::now())),
            disk_reserve,
        }
    }

    /// Runs a request's computation off the async threads, a few at a time.
    pub async fn compute<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
        let _admitted = self.computations.take()?;
        // The work keeps its turn even if the client hangs up, as it cannot be interrupted.
        let turn = self.running.clone().acquire_owned().await.map_err(Error::internal)?;
        Ok(tokio::task::spawn_blocking(move || (work(), turn).0).await?)
    }

    pub fn start_upload(&self) -> Result<OwnedSemaphorePermit> {
        self.uploads.take()
    }

    /// An upload is ready for its next chunk.
    pub fn note_chunk(&self) {
        *locked(&self.last_chunk_at) = Instant::now();
    }

    /// More records are about to be saved. An upload whose client is slow holds nothing back.
    pub fn is_uploading(&self) -> bool {
        locked(&self.last_chunk_at).elapsed()
            < if self.uploads.is_in_use() { BETWEEN_CHUNKS } else { BETWEEN_REQUESTS }
    }

    pub fn check_backlog(&self) -> Result<()> {
        let detail =
            || format!("more than {MAX_TWEETS_PENDING} tweets are waiting to be matched: try again shortly");
        if self.changes.latest().tweets_pending > MAX_TWEETS_PENDING {
            Err(Error::new(codes::BUSY, detail()))
        } else {
            Ok(())
        }
    }

    /// For work that lets uploads and matching go first, for up to `longest_wait` at a time.
    pub fn low_priority(&self, longest_wait: Duration) -> LowPriority {
        let (uploads, changes) = (self.uploads.clone(), self.changes.clone());
        LowPriority::new(longest_wait, move || {
            let progress = changes.latest();
            uploads.is_in_use() || !progress.is_settled() || progress.quiet_seconds() < QUIET_SECONDS
        })
    }
}
