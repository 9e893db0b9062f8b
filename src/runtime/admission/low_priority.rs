//! Work that waits while the server is busy.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use crate::runtime::lock::locked;

/// For work that nobody waits for: longer than the upload and matching of a million tweets.
pub const LONG_WAIT: Duration = Duration::from_secs(45);

/// A server on a live stream is never idle, so after each longest wait the work runs for this long anyway.
const TURN: Duration = Duration::from_secs(2);

const LOOK_EVERY: Duration = Duration::from_millis(50);

pub struct LowPriority {
    longest_wait: Duration,
    is_busy: Box<dyn Fn() -> bool + Send + Sync>,
    busy_since: Mutex<Option<Instant>>,
}

impl LowPriority {
    pub fn new(longest_wait: Duration, is_busy: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        Self { longest_wait, is_busy: Box::new(is_busy), busy_since: Mutex::new(None) }
    }

    pub fn must_wait(&self) -> bool {
        self.must_wait_at(Instant::now(), (self.is_busy)())
    }

    fn must_wait_at(&self, now: Instant, is_busy: bool) -> bool {
        let mut since = locked(&self.busy_since);
        *since = is_busy.then(|| since.unwrap_or(now));
        since.is_some_and(|since| {
            (now - since).as_millis() % (self.longest_wait + TURN).as_millis() < self.longest_wait.as_millis()
        })
    }

    pub async fn wait(&self) {
        while self.must_wait() {
            tokio::time::sleep(LOOK_EVERY).await;
        }
    }

    pub fn wait_blocking(&self) {
        while self.must_wait() {
            std::thread::sleep(LOOK_EVERY);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_waits_while_the_server_is_busy_but_for_a_turn_after_each_long_wait() {
        let (work, start) = (LowPriority::new(Duration::from_secs(10), || true), Instant::now());
        let moments = [(0, true), (9, true), (11, true), (13, true), (23, true), (25, false), (35, true)];
        let waits =
            moments.map(|(second, busy)| work.must_wait_at(start + Duration::from_secs(second), busy));
        assert_eq!(waits, [true, true, false, true, false, false, true]);
    }
}
