//! Hearing of changes, by this server or any other.
//!
//! A writer announces a change after it has committed. Every server then reads `Progress` again, which wakes the
//! tasks and outdates the caches that depend on it. A slow poll covers a lost notice, and a pooler, which passes on none.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use newsecho_core::corpus::Version;
use tokio::sync::{Notify, watch};
use tokio::time::sleep;

use super::database::connect::SESSION_NAME;
use super::database::pool::Database;
use super::error::Result;
use super::progress::Progress;

pub const POLL_EVERY: Duration = Duration::from_secs(1);

/// Bounds the readings while changes come without a pause.
const LEAST_GAP: Duration = Duration::from_millis(20);

const CHANNEL: &str = "newsecho";

/// Cheap to clone.
#[derive(Clone)]
pub struct Changes(Arc<Shared>);

struct Shared {
    db: Database,
    latest: watch::Sender<Arc<Progress>>,
    /// Counts the changes of `models_version`. Unlike that, it never goes back, and reading it takes no lock.
    models_generation: AtomicU64,
    announced: Notify,
}

impl Changes {
    pub async fn new(db: Database) -> Result<Self> {
        let latest = watch::Sender::new(Arc::new(Progress::read(&db).await?));
        Ok(Self(Arc::new(Shared {
            db,
            latest,
            models_generation: AtomicU64::new(1),
            announced: Notify::new(),
        })))
    }

    /// Call it after a commit. It does not wait.
    pub fn announce(&self) {
        self.0.announced.notify_one();
    }

    /// As of a moment ago.
    pub fn latest(&self) -> Arc<Progress> {
        self.0.latest.borrow().clone()
    }

    pub fn models_generation(&self) -> u64 {
        self.0.models_generation.load(Ordering::SeqCst)
    }

    /// As of now. Afterwards this server's caches reflect all that had been committed.
    pub async fn refresh(&self) -> Result<Arc<Progress>> {
        let (started, read) = (Instant::now(), Arc::new(Progress::read(&self.0.db).await?));
        if read.counts_version != self.latest().counts_version {
            self.0.db.finish_commits().await?;
        }
        self.0.latest.send_modify(|latest| {
            if latest.read_at < started || latest.sum_of_versions() <= read.sum_of_versions() {
                self.0
                    .models_generation
                    .fetch_add(u64::from(latest.models_version != read.models_version), Ordering::SeqCst);
                *latest = read.clone();
            }
        });
        Ok(read)
    }

    pub async fn wait_for(&self, mut is_reached: impl FnMut(&Progress) -> bool) {
        let _ = self.0.latest.subscribe().wait_for(|progress| is_reached(progress)).await;
    }

    /// Returns once the articles so far are in their stories.
    async fn grouped(&self) -> Result<Arc<Progress>> {
        let revision = self.refresh().await?.revision;
        self.wait_for(|now| now.oldest_regroup.is_none_or(|oldest| oldest > revision)).await;
        Ok(self.latest())
    }

    /// Returns once the counts show the tweets up to `version`, and the articles so far.
    pub async fn matched_through(&self, version: Version) -> Result<()> {
        let revision = self.grouped().await?.revision;
        self.wait_for(|now| {
            now.matched_through >= version && now.oldest_refit.is_none_or(|oldest| oldest > revision)
        })
        .await;
        Ok(())
    }

    /// Runs until it is dropped. What fails here is made up for by the next poll.
    pub async fn follow(self) {
        let heard = Notify::new();
        let reading = async {
            loop {
                tokio::select! {
                    () = self.0.announced.notified() => drop(notify_servers(&self.0.db).await),
                    () = heard.notified() => {}
                    () = sleep(POLL_EVERY) => {}
                }
                let _ = self.refresh().await;
                sleep(LEAST_GAP).await;
            }
        };
        let listening = async {
            while listen(&self.0.db, &heard).await.is_err() {
                sleep(POLL_EVERY).await;
            }
        };
        tokio::join!(reading, listening);
    }
}

pub async fn notify_servers(db: &Database) -> sqlx::Result<()> {
    sqlx::query("SELECT pg_notify($1, $2)").bind(CHANNEL).bind(&*SESSION_NAME).execute(db).await.map(drop)
}

async fn listen(db: &Database, heard: &Notify) -> sqlx::Result<()> {
    let Some(mut listener) = db.listener().await? else { return Ok(()) };
    listener.listen(CHANNEL).await?;
    loop {
        if listener.recv().await?.payload() != *SESSION_NAME {
            heard.notify_one();
        }
    }
}
