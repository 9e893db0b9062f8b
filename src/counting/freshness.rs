//! Which cached scorers are outdated. One query after each change names the articles, so the others stay.

use std::sync::atomic::{AtomicU64, Ordering};

use tokio::sync::Mutex;
use xxhash_rust::xxh3::xxh3_64;

use super::sql::{self, ModelVersions};
use crate::runtime::{Database, Result};

/// Articles that share one are outdated together, which only costs a reading.
const SLOTS: usize = 1 << 16;

/// With more changes than this, every scorer is taken for outdated.
const MOST_LISTED: usize = 10_000;

/// All its numbers are generations of `Changes`.
pub struct Freshness {
    known: Mutex<Option<ModelVersions>>,
    known_through: AtomicU64,
    all_changed_in: AtomicU64,
    /// By the hash of an article's id.
    changed_in: Vec<AtomicU64>,
}

impl Default for Freshness {
    fn default() -> Self {
        let changed_in = (0..SLOTS).map(|_| AtomicU64::new(0)).collect();
        Self { known: Mutex::new(None), known_through: 0.into(), all_changed_in: 0.into(), changed_in }
    }
}

impl Freshness {
    /// Learns of the changes up to `generation`. Returns the generation of a scorer that is read from now on.
    pub async fn catch_up(&self, db: &Database, generation: u64) -> Result<u64> {
        if self.known_through.load(Ordering::SeqCst) < generation {
            // Boxed, so that the usual request does not pay for the size of this future.
            Box::pin(self.read_changes(db, generation)).await?;
        }
        Ok(self.known_through.load(Ordering::SeqCst))
    }

    pub fn has_changed_since(&self, generation: u64, id: &str) -> bool {
        self.all_changed_in.load(Ordering::SeqCst).max(self.slot(id).load(Ordering::SeqCst)) > generation
    }

    async fn read_changes(&self, db: &Database, generation: u64) -> Result<()> {
        let mut known = self.known.lock().await;
        if self.known_through.load(Ordering::SeqCst) < generation {
            let now = sql::model_versions(db, known.as_ref(), MOST_LISTED).await?;
            // After a failover, versions can go back.
            let leads_to_now = |then: &ModelVersions| {
                then.deleted == now.deleted
                    && then.revision <= now.revision
                    && then.fits.iter().zip(&now.fits).all(|(then, now)| then <= now)
            };
            if now.changed.len() == MOST_LISTED || !known.as_ref().is_some_and(leads_to_now) {
                self.all_changed_in.store(generation, Ordering::SeqCst);
            }
            now.changed.iter().for_each(|id| self.slot(id).store(generation, Ordering::SeqCst));
            *known = Some(now);
            self.known_through.store(generation, Ordering::SeqCst);
        }
        Ok(())
    }

    fn slot(&self, id: &str) -> &AtomicU64 {
        &self.changed_in[xxh3_64(id.as_bytes()) as usize % SLOTS]
    }
}
