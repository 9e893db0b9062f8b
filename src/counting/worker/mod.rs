//! Matching in the background: claim a shard, bring it up to date in one transaction, and repeat.

pub mod judge;
pub mod pass;
pub mod policy;

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use futures_util::FutureExt;
use tokio::time::timeout;

use self::pass::Memory;
use self::policy::Pace;
use super::{Counting, sql};
use crate::encoder::EncoderState;
use crate::encoder::slot::Slot;
use crate::runtime::admission::cores;
use crate::runtime::{Again, Result, Runtime, locked};

/// Each worker holds a connection while it works.
const MAX_WORKERS: usize = 8;

/// How often to look whether uploads have paused, or another server has finished its part.
const WAITING_PAUSE: Duration = Duration::from_millis(10);

/// The encoder loads in a second, but its first download can take minutes. Counts then start on words alone.
const ENCODER_WAIT: Duration = Duration::from_secs(10);

impl Counting {
    pub fn start_work(self: &Arc<Self>, runtime: &Runtime) {
        for (at, must_refit) in self.must_refit.iter().enumerate() {
            must_refit.store(true, Ordering::SeqCst);
            let follow = |(counting, at): (Arc<Self>, usize)| counting.follow_encoder(at);
            runtime.tasks.work("refitting with an encoder", &(self.clone(), at), |_| (), follow);
        }
        let encoder = self.encoder.clone();
        let loaded =
            async move { drop(timeout(ENCODER_WAIT, encoder.wait_while_loading()).await) }.boxed().shared();
        let state = (self.clone(), Arc::new(Memory::default()), loaded);

        // One more than the cores, since each spends some of its time waiting for a commit.
        for _ in 0..(cores() + 1).min(MAX_WORKERS) {
            runtime.tasks.work(
                "matching",
                &state,
                |_| (),
                |(counting, memory, loaded)| loaded.then(|()| counting.work(memory)),
            );
        }
    }

    /// The counts are not final while this holds.
    pub fn awaits_encoder(&self) -> bool {
        let needed = 1 + usize::from(self.needs_multilingual.load(Ordering::SeqCst));
        self.slots().iter().zip(&self.must_refit).take(needed).any(|(slot, must_refit)| {
            matches!(slot.state(), EncoderState::Loading | EncoderState::Ready)
                && must_refit.load(Ordering::SeqCst)
        })
    }

    fn slots(&self) -> [&Slot; 2] {
        [&self.encoder.english, &self.encoder.multilingual]
    }

    /// Once there is an encoder, the fits that were made without it are due again.
    async fn follow_encoder(self: Arc<Self>, at: usize) -> Result<Again> {
        self.slots()[at].wait_for(|state| state == EncoderState::Ready).await;
        sql::review_shards(&self.db).await?;
        self.changes.announce();
        self.must_refit[at].store(false, Ordering::SeqCst);
        Ok(Again::OnChange)
    }

    async fn work(self: Arc<Self>, memory: Arc<Memory>) -> Result<Again> {
        let (uploading, mut progress) = (self.admission.is_uploading(), self.changes.latest());
        if progress.is_settled() {
            *locked(&memory.delta) = None;
            self.changes.wait_for(|now| !now.is_settled()).await;
            return Ok(Again::Now);
        }
        if !uploading {
            progress = self.changes.refresh().await?;
        }
        let pace = Pace::of(&progress, uploading);
        if !pace.should_wait(&progress) {
            // Loading the index can take long, and a claimed shard is closed to servers that have theirs.
            if self.tweets.index.latest().version == 0 {
                self.tweets.corpus().await?;
            }
            if let Some(shard) = sql::claim_shard(&self.db, pace == Pace::Calm).await? {
                self.pass(shard, pace, &memory).await?;
                self.changes.announce();
                return Ok(Again::Now);
            }
        }
        Ok(Again::Within(WAITING_PAUSE))
    }
}
