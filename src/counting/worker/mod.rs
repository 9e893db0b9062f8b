//! Matching in the background: claim shards, bring them up to date in one transaction, and repeat.

mod delta;
mod judge;
mod pace;
mod pass;
mod policy;
mod tracking;

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use futures_util::FutureExt;
use rayon::{ThreadPool, ThreadPoolBuilder};
use tokio::time::timeout;

use self::delta::{Delta, Snapshot};
use self::pace::{Pace, is_heavy, rest_after};
pub(super) use self::tracking::Kept;
use super::Counting;
use super::sql::{self, Shards};
use crate::encoder::EncoderState;
use crate::encoder::slot::Slot;
use crate::runtime::admission::cores;
use crate::runtime::{Again, Progress, Result, Runtime, locked};

/// While there is much to do, a pass takes this many shards, and one more pass runs while another waits for the database.
const SHARDS_WHEN_HEAVY: i16 = 2;

/// How often to look whether uploads have paused.
const WAITING_PAUSE: Duration = Duration::from_millis(10);

/// How long to wait for word that another server, or the grouping, has finished its part.
const OTHERS_PAUSE: Duration = Duration::from_millis(200);

/// Past this lag, a server helps the others, which are slower or have stopped.
const HELP_AFTER_SECONDS: f64 = 5.0;

/// The encoder loads in a second, but its first download can take minutes. Counts then start on words alone.
const ENCODER_WAIT: Duration = Duration::from_secs(10);

/// What this process's workers keep between passes. All of it can be read again from the database.
struct Memory {
    /// The shards move through the same steps, so the first to take one prepares it for the others.
    step: Mutex<Option<(Snapshot, Arc<Delta>)>>,
    refits_at_once: AtomicUsize,
    resting_until: Mutex<Instant>,
    /// Requests would wait behind a pass in the threads that they use.
    threads: ThreadPool,
}

impl Memory {
    fn new() -> Arc<Self> {
        Arc::new(Self {
            step: Mutex::new(None),
            refits_at_once: pass::MAX_REFITS.into(),
            resting_until: Mutex::new(Instant::now()),
            threads: ThreadPoolBuilder::new()
                .num_threads(cores())
                .build()
                .expect("the system can start threads"),
        })
    }

    /// Only new tweets wait for it.
    fn rest_left(&self, progress: &Progress, kept: &Kept) -> Duration {
        let step = locked(&self.step).as_ref().map(|(last, _)| last.corpus.version);
        let is_mid_step = step.is_some_and(|step| step > progress.matched_through && kept.is_behind(step));
        let waits = progress.matched_through < progress.tweet_version && !is_heavy(progress) && !is_mid_step;
        if waits {
            locked(&self.resting_until).saturating_duration_since(Instant::now())
        } else {
            Duration::ZERO
        }
    }
}

impl Counting {
    pub fn start_work(self: &Arc<Self>, runtime: &Runtime) {
        runtime.tasks.work("pruning the log of matches", self, |_| (), Self::prune_movements);
        for (at, must_refit) in self.must_refit.iter().enumerate() {
            must_refit.store(true, Ordering::SeqCst);
            let follow = |(counting, at): (Arc<Self>, usize)| counting.follow_encoder(at);
            runtime.tasks.work("refitting with an encoder", &(self.clone(), at), |_| (), follow);
        }
        let encoder = self.encoder.clone();
        let loaded =
            async move { drop(timeout(ENCODER_WAIT, encoder.wait_while_loading()).await) }.boxed().shared();
        let state = (self.clone(), Memory::new(), loaded);
        for is_helper in [false, true] {
            runtime.tasks.work(
                "matching",
                &state,
                |_| (),
                move |(counting, memory, loaded)| async move {
                    loaded.await;
                    // After a failover, the step may be of a history that the database no longer has.
                    counting.work(&memory, is_helper).await.inspect_err(|_| *locked(&memory.step) = None)
                },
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
        sql::review_shards(&self.db, self.encoder.meanings().is_some()).await?;
        self.changes.announce();
        self.must_refit[at].store(false, Ordering::SeqCst);
        Ok(Again::OnChange)
    }

    async fn work(&self, memory: &Arc<Memory>, is_helper: bool) -> Result<Again> {
        let has_work = |progress: &Progress| !progress.is_settled() && (!is_helper || is_heavy(progress));
        let (uploading, mut progress) = (self.admission.is_uploading(), self.changes.latest());
        if has_work(&progress) && !uploading {
            progress = self.changes.refresh().await?;
            locked(&memory.step).take_if(|(last, _)| last.corpus.version > progress.tweet_version);
        }
        if !has_work(&progress) {
            locked(&memory.step).take_if(|_| progress.is_settled());
            self.changes.wait_for(has_work).await;
            return Ok(Again::Now);
        }
        let (pace, rest) = (Pace::of(&progress, uploading), memory.rest_left(&progress, &self.kept));
        if pace.should_wait(&progress) || !rest.is_zero() {
            return Ok(Again::Within(rest.max(WAITING_PAUSE)));
        }
        // Loading the index can take long, and a claimed shard is closed to servers that have theirs.
        if self.tweets.index.latest().version == 0 {
            self.tweets.corpus().await?;
        }
        let Some(shards) = self.claim(&progress, pace).await? else {
            let has_moved = |now: &Progress| now.sum_of_versions() != progress.sum_of_versions();
            let _ = timeout(OTHERS_PAUSE, self.changes.wait_for(has_moved)).await;
            return Ok(Again::Now);
        };
        let started = Instant::now();
        self.pass(shards, pace, memory).await?;
        *locked(&memory.resting_until) = Instant::now() + rest_after(started.elapsed());
        self.changes.announce();
        self.changes.refresh().await?;
        Ok(Again::Now)
    }

    async fn claim(&self, progress: &Progress, pace: Pace) -> Result<Option<Shards>> {
        let most = if is_heavy(progress) { SHARDS_WHEN_HEAVY } else { sql::SHARDS };
        let (own, help) = (sql::own_shards(&self.db).await?, progress.waiting_seconds() > HELP_AFTER_SECONDS);
        self.kept.limit_to(&own);
        Ok(sql::claim_shards(&self.db, &own, help, pace != Pace::Bulk, most).await?)
    }
}
