//! Matching in the background: claim a shard, bring it up to date in one transaction, and repeat.

mod judge;
mod pass;
mod policy;

use std::sync::{Arc, Mutex};
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::heavy::cores;
use super::{Result, Service};
use judge::Delta;
use pass::Live;
use policy::Pace;

/// Each worker holds a connection while it works.
const MAX_WORKERS: usize = 8;

const IDLE_PAUSE: Duration = Duration::from_millis(200);

/// How often to look whether uploads have paused, or another server has finished its part.
const WAITING_PAUSE: Duration = Duration::from_millis(10);

/// What this process's workers keep between passes. All of it can be read again from the database.
#[derive(Default)]
struct Memory {
    live: Mutex<FxHashMap<i16, Live>>,
    /// The shards move through the same steps, so the first to take one prepares it for the others.
    delta: Mutex<Option<Arc<Delta>>>,
}

impl Service {
    pub(super) fn start_workers(&self) {
        let memory = Arc::new(Memory::default());
        // One more than the cores, since each spends some of its time waiting for a commit.
        for _ in 0..(cores() + 1).min(MAX_WORKERS) {
            let memory = memory.clone();
            self.repeat_work("matching", IDLE_PAUSE, move |service| service.work(memory.clone()));
        }
    }

    async fn work(self, memory: Arc<Memory>) -> Result<bool> {
        let uploading = self.uploads.are_running();
        let backlog = if uploading { **self.last_backlog.load() } else { self.backlog().await? };
        if backlog.is_settled() && !uploading {
            *super::locked(&memory.delta) = None;
            return Ok(false);
        }
        let pace = Pace::of(&backlog, uploading);
        if !pace.should_wait(&backlog) {
            // Loading the index can take long, and a claimed shard is closed to servers that have theirs.
            if self.index.latest().version == 0 {
                self.corpus().await?;
            }
            if let Some(shard) = self.store.claim_shard(pace == Pace::Calm).await? {
                self.pass(shard, pace, &memory).await?;
                return Ok(true);
            }
        }
        let _ = tokio::time::timeout(WAITING_PAUSE, self.changed.notified()).await;
        Ok(true)
    }
}
