//! The one queue of background jobs, which all servers share.
//!
//! Each job lies in a lane, such as the host that it calls. One server at a time leases a lane, runs a few of its due
//! jobs, and lets it rest. The queue crates for Postgres have no such rest, and keep tables outside our backups.

pub mod job;
pub mod sql;

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;
use tokio::sync::Semaphore;
use tokio::time::sleep;

use self::job::{Job, JobKind, Outcome};
use super::Runtime;
use super::database::pool::Database;
use super::error::{Error, Result};
use super::tasks::Again;

/// How often to ask while jobs are due, but their lanes are taken or resting.
const ASK_EVERY: Duration = Duration::from_millis(250);

const PAUSE_AFTER_ERROR: Duration = Duration::from_secs(5);

/// Runs the jobs of one kind as they fall due. After an `Err` the job stays due.
pub fn serve<
    State: Clone + Send + Sync + 'static,
    Running: Future<Output = Result<Outcome>> + Send + 'static,
>(
    runtime: &Runtime,
    kind: &'static JobKind,
    state: &State,
    run: fn(State, Arc<Job>) -> Running,
) {
    let turns = Arc::new(Semaphore::new(kind.lanes_at_once));
    runtime.tasks.work(
        kind.name,
        &(runtime.clone(), state.clone(), turns),
        |_| (),
        move |(runtime, state, turns)| async move {
            let turn = turns.acquire_owned().await.map_err(Error::internal)?;
            runtime.changes.wait_for(|progress| progress.due_jobs.iter().any(|name| name == kind.name)).await;
            if !*runtime.tasks.may_work.borrow() {
                return Ok(Again::Now);
            }
            let Some((lane, jobs)) = sql::claim(&runtime.db, kind).await? else {
                return Ok(Again::Within(ASK_EVERY));
            };
            runtime.tasks.tracker.clone().spawn(async move {
                let attempts = jobs
                    .into_iter()
                    .map(Arc::new)
                    .map(|job| attempt(&runtime.db, kind, job.clone(), run(state.clone(), job)));
                hold_lane(&runtime, kind, &lane, join_all(attempts)).await;
                drop(turn);
            });
            Ok(Again::Now)
        },
    );
}

/// `attempts` gives the pause that each asks for. A lease that cannot be given back runs out by itself.
async fn hold_lane(
    runtime: &Runtime,
    kind: &JobKind,
    lane: &str,
    attempts: impl Future<Output = Vec<Duration>>,
) {
    let renewing = async {
        loop {
            sleep(kind.lease / 3).await;
            let _ = sql::free_lane_in(&runtime.db, lane, kind.lease).await;
        }
    };
    let stopped = async {
        runtime.tasks.stopping.cancelled().await;
        sleep(kind.grace).await;
    };
    let pauses = tokio::select! {
        pauses = attempts => pauses,
        never = renewing => never,
        () = stopped => Vec::new(),
    };
    let _ = sql::free_lane_in(&runtime.db, lane, pauses.into_iter().fold(kind.pause, Duration::max)).await;
    runtime.changes.announce();
}

async fn attempt(
    db: &Database,
    kind: &JobKind,
    job: Arc<Job>,
    run: impl Future<Output = Result<Outcome>>,
) -> Duration {
    let finished = async {
        let outcome = run.await?;
        sql::finish(db, kind, &job, &outcome).await?;
        Ok::<_, Error>(outcome.pause)
    };
    finished.await.unwrap_or_else(|error| {
        tracing::warn!(%error, "a job of the kind `{}` failed, and will be tried again", kind.name);
        PAUSE_AFTER_ERROR
    })
}
