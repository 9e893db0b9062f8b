//! A budget for the bodies that are read whole, so that many at once cannot exhaust the memory.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use crate::keys::sql::Scope;
use crate::runtime::{Error, Result, codes};

/// What a parsed value takes beyond its text, with room for its list to double.
const VALUE_BYTES: usize = 64;

/// Below this a request does not draw on the budget, so that large ones cannot shut out small ones.
const FREE_BYTES: usize = 32 << 10;

struct Budget {
    max_body_bytes: usize,
    /// Of memory, for all requests together. One request may take half.
    bytes: usize,
    taken: AtomicUsize,
}

/// Anyone can have a public key, so those share a small budget of their own.
static PUBLIC: Budget = Budget { max_body_bytes: 1 << 20, bytes: 32 << 20, taken: AtomicUsize::new(0) };

static TRUSTED: Budget = Budget { max_body_bytes: usize::MAX, bytes: 256 << 20, taken: AtomicUsize::new(0) };

/// One request's share, given back when it is dropped.
pub struct BodyMemory {
    budget: &'static Budget,
    used: AtomicUsize,
}

impl BodyMemory {
    pub fn for_scope(scope: Scope) -> Arc<Self> {
        let budget = if scope == Scope::Public { &PUBLIC } else { &TRUSTED };
        Arc::new(Self { budget, used: AtomicUsize::new(0) })
    }

    pub fn max_body_bytes(&self) -> usize {
        self.budget.max_body_bytes
    }

    /// Counts a part of the body and what it may parse into: `["","",""]` takes many times its length.
    pub fn take(&self, part: &[u8]) -> Result<()> {
        let cost = 2 * part.len() + VALUE_BYTES * memchr::memchr3_iter(b',', b'[', b'{', part).count();
        let before = self.used.fetch_add(cost, Relaxed);
        let drawn = (before + cost).saturating_sub(FREE_BYTES) - before.saturating_sub(FREE_BYTES);
        if drawn == 0 {
            return Ok(());
        }
        let (taken, limit) = (self.budget.taken.fetch_add(drawn, Relaxed) + drawn, self.budget.bytes);
        if before + cost > limit / 2 {
            let detail = format!(
                "the body has so many values that it would pass the limit of {} MiB of memory: send fewer in each request",
                limit >> 21
            );
            return Err(Error::new(codes::TOO_LARGE, detail));
        }
        if taken > limit {
            let detail = format!(
                "the limit of {} MiB for the bodies of all requests is reached: try again shortly",
                limit >> 20
            );
            return Err(Error::new(codes::BUSY, detail));
        }
        Ok(())
    }
}

impl Drop for BodyMemory {
    fn drop(&mut self) {
        self.budget.taken.fetch_sub(self.used.get_mut().saturating_sub(FREE_BYTES), Relaxed);
    }
}
