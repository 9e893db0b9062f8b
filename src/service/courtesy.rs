//! Letting uploads and matching go before the work that can wait.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::{Service, locked};

const LOOK_EVERY: Duration = Duration::from_millis(50);
/// How long work goes on once its patience has run out.
const TURN: Duration = Duration::from_secs(1);

/// A server on a live stream is never idle, so work that has waited for `patience` takes a short turn anyway.
pub(super) struct Courtesy {
    patience: Duration,
    turn_began: Mutex<Option<Instant>>,
}

impl Courtesy {
    pub fn new(patience: Duration) -> Self {
        Self { patience, turn_began: Mutex::new(None) }
    }

    /// Blocks its thread.
    pub fn give_way(&self, service: &Service) {
        let (asked, mut turn_began) = (Instant::now(), locked(&self.turn_began));
        let is_busy = || service.uploads.in_flight() || !service.last_backlog.load().is_settled();
        while is_busy()
            && turn_began.is_none_or(|began| began.elapsed() > TURN)
            && !service.stopping.is_cancelled()
        {
            std::thread::sleep(LOOK_EVERY);
            if asked.elapsed() > self.patience {
                *turn_began = Some(Instant::now());
            }
        }
    }
}
