//! Letting uploads and matching go before the work that can wait.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::{Service, locked};

/// For work that nobody waits for: longer than the upload and matching of a million tweets.
pub(super) const PATIENCE: Duration = Duration::from_secs(45);
/// How long work goes on once its patience has run out.
const TURN: Duration = Duration::from_secs(2);
const LOOK_EVERY: Duration = Duration::from_millis(50);
/// Someone who uploads in parts leaves gaps between them.
const QUIET_SECONDS: f64 = 0.25;

/// A server on a live stream is never idle, so work that has waited for `patience` takes a short turn anyway.
pub(super) struct Courtesy {
    patience: Duration,
    busy_since: Mutex<Option<Instant>>,
}

impl Courtesy {
    pub fn new(patience: Duration) -> Self {
        Self { patience, busy_since: Mutex::new(None) }
    }

    pub fn must_wait(&self, service: &Service) -> bool {
        let backlog = service.last_backlog.load();
        let is_busy =
            service.uploads.in_flight() || !backlog.is_settled() || backlog.quiet_seconds < QUIET_SECONDS;
        self.must_wait_at(Instant::now(), is_busy) && !service.stopping.is_cancelled()
    }

    fn must_wait_at(&self, now: Instant, is_busy: bool) -> bool {
        let mut since = locked(&self.busy_since);
        *since = is_busy.then(|| since.unwrap_or(now));
        since.is_some_and(|since| {
            (now - since).as_millis() % (self.patience + TURN).as_millis() < self.patience.as_millis()
        })
    }

    pub async fn give_way(&self, service: &Service) {
        while self.must_wait(service) {
            tokio::time::sleep(LOOK_EVERY).await;
        }
    }

    pub fn give_way_blocking(&self, service: &Service) {
        while self.must_wait(service) {
            std::thread::sleep(LOOK_EVERY);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_waits_while_the_server_is_busy_but_for_a_turn_after_each_long_wait() {
        let (courtesy, start) = (Courtesy::new(Duration::from_secs(10)), Instant::now());
        let moments = [(0, true), (9, true), (11, true), (13, true), (23, true), (25, false), (35, true)];
        let waits =
            moments.map(|(second, busy)| courtesy.must_wait_at(start + Duration::from_secs(second), busy));
        assert_eq!(waits, [true, true, false, true, false, false, true]);
    }
}
