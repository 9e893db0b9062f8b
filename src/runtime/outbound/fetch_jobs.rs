//! What the jobs that fetch an address have in common. Their lane is the address's host.

use std::time::Duration;

use newsecho_core::links;

use super::error::FetchError;
use crate::runtime::codes;
use crate::runtime::error::Error;
use crate::runtime::queue::job::{Job, JobKind, NewJob, Outcome};

/// The pauses before a page or a link is tried again. After the last it is given up.
pub const RETRIES: [Duration; 3] = [Duration::from_mins(1), Duration::from_mins(15), Duration::from_hours(4)];

/// However long a site asks to be left alone, or a feed has been failing.
pub const LONGEST_PAUSE: Duration = Duration::from_hours(24);

/// Longer than a host's name can be, with a port.
const MAX_HOST_BYTES: usize = 260;

pub const fn fetch_kind(name: &'static str) -> JobKind {
    JobKind {
        name,
        lanes_at_once: 6,
        jobs_per_turn: 4,
        pause: Duration::from_millis(500),
        lease: Duration::from_secs(90),
        grace: Duration::ZERO,
    }
}

pub fn fetch_job(key: i64, url: &str) -> NewJob<'_> {
    let host = links::domain_of(url);
    NewJob { key, lane: host[..host.floor_char_boundary(MAX_HOST_BYTES)].to_lowercase(), argument: url }
}

/// Why a fetch came to nothing.
pub struct Failure {
    pub reason: String,
    pub is_transient: bool,
    pub asked_pause: Option<Duration>,
}

impl Failure {
    pub fn lasting(reason: impl ToString) -> Self {
        Self { reason: reason.to_string(), is_transient: false, asked_pause: None }
    }

    pub fn transient(reason: impl ToString) -> Self {
        Self { is_transient: true, ..Self::lasting(reason) }
    }

    /// When the job is tried again, if it is.
    pub fn retry_after(&self, job: &Job) -> Option<Duration> {
        RETRIES.get(job.attempts as usize - 1).copied().filter(|_| self.is_transient)
    }

    pub fn outcome(self, job: &Job) -> Outcome {
        let pause = self.asked_pause.unwrap_or_default().min(LONGEST_PAUSE);
        Outcome { again_in: self.retry_after(job), error: Some(self.reason), pause }
    }
}

impl From<FetchError> for Failure {
    fn from(error: FetchError) -> Self {
        Self {
            reason: error.to_string(),
            is_transient: error.is_transient(),
            asked_pause: error.retry_after(),
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self { is_transient: error.code.status >= 500 || error.code == codes::BUSY, ..Self::lasting(error) }
    }
}

impl From<sqlx::Error> for Failure {
    fn from(error: sqlx::Error) -> Self {
        Error::from(error).into()
    }
}
