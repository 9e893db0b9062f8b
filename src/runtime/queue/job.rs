//! What a job is, and what can become of it.

use std::time::Duration;

/// A feature declares one for each kind of its background work.
pub struct JobKind {
    pub name: &'static str,
    /// On each server.
    pub lanes_at_once: usize,
    /// Run side by side, in one turn of a lane.
    pub jobs_per_turn: usize,
    /// The least rest of a lane between two turns.
    pub pause: Duration,
    /// It is renewed while the jobs run. So this is how long a killed server's lanes stay taken.
    pub lease: Duration,
    /// How long a server that is stopping lets a job go on.
    pub grace: Duration,
}

pub struct NewJob<'a> {
    /// Unique within its kind.
    pub key: i64,
    pub lane: String,
    pub argument: &'a str,
}

pub struct Job {
    pub key: i64,
    pub argument: String,
    /// Since its last success, this one included. An attempt that killed its server counts.
    pub attempts: i32,
}

/// The default is a job that is done. One with an `error` and no `again_in` stays in the queue as failed.
#[derive(Default)]
pub struct Outcome {
    pub error: Option<String>,
    pub again_in: Option<Duration>,
    /// A longer rest for the lane, such as one that a site has asked for.
    pub pause: Duration,
}
