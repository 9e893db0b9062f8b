//! Training users' classifiers in the background, one at a time on each server.

use std::sync::Arc;
use std::time::Duration;

use anyhow::anyhow;
use newsecho_core::classify::{Interrupted, Reading, Recipe, Report, STORED_FORMAT, Trainer, TrainingSet};
use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};
use tokio::runtime::Handle;
use tokio::sync::watch;
use tokio::task::spawn_blocking;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use super::training_requests::TrainingRequest;
use super::{Classifiers, sql};
use crate::encoder::slot::Slot;
use crate::runtime::admission::cores;
use crate::runtime::{Job, Outcome, Result};

/// How often a training looks whether its classifier has been deleted or replaced.
const LOOK_EVERY: Duration = Duration::from_millis(500);

/// Short, since someone is waiting for the classifier.
const LONGEST_WAIT: Duration = Duration::from_secs(2);

/// How long a training that can do with words waits for an encoder. Others are queued behind it.
const OPTIONAL_DOWNLOAD: Duration = Duration::from_secs(60);

/// A training that takes its server down, perhaps for want of memory, must not do so for ever.
const MAX_ATTEMPTS: i32 = 5;

/// Examples read between two checkpoints.
const BATCH: usize = 64;

const NICENESS: i32 = 15;

impl Classifiers {
    pub async fn train_queued(self: Arc<Self>, job: Arc<Job>) -> Result<Outcome> {
        let Job { key: number, attempts, .. } = *job;
        let Some(request) = sql::training_request(&self.db, number).await? else {
            return Ok(Outcome::default());
        };
        if attempts > MAX_ATTEMPTS {
            let error =
                format!("it was cut short {MAX_ATTEMPTS} times: send it again, or with fewer examples");
            sql::fail_training(&self.db, number, &error).await?;
            return Ok(Outcome::default());
        }
        let abandoned = CancellationToken::new();
        let _stops_the_thread = abandoned.clone().drop_guard();
        let (classifiers, (progress, mut done)) = (self.clone(), watch::channel(0.0));
        sql::report_progress(&self.db, number, None).await?;
        let mut work = spawn_blocking(move || classifiers.train(&request, &abandoned, &progress));
        let outcome = loop {
            match timeout(LOOK_EVERY, &mut work).await {
                Ok(outcome) => break outcome?,
                Err(_) if sql::is_wanted(&self.db, number).await? => {
                    if done.has_changed().unwrap_or_default() {
                        let share = *done.borrow_and_update();
                        sql::report_progress(&self.db, number, Some(share)).await?;
                    }
                }
                Err(_) => return Ok(Outcome::default()),
            }
        };
        match outcome {
            Ok((model, report, on_words)) => {
                sql::finish_training(&self.db, number, (STORED_FORMAT, &model), &report, on_words.as_ref())
                    .await?;
                tracing::info!(name = job.argument, report.macro_f1, "trained a classifier");
            }
            Err(error) => sql::fail_training(&self.db, number, &error.to_string()).await?,
        }
        Ok(Outcome::default())
    }

    /// The model as it is stored, and its reports.
    fn train(
        &self,
        request: &[u8],
        abandoned: &CancellationToken,
        progress: &watch::Sender<f32>,
    ) -> anyhow::Result<(Vec<u8>, Report, Option<Report>)> {
        let priority = self.admission.low_priority(LONGEST_WAIT);
        let checkpoint = || {
            priority.wait_blocking();
            if abandoned.is_cancelled() { Err(Interrupted) } else { Ok(()) }
        };
        let (set, recipe) = serde_json::from_slice::<TrainingRequest>(request)?.read()?;
        let needs_encoder = recipe.wants_encoder(&set) || recipe.fine_tunes();
        let patience = if recipe.check(&set, false).is_ok() { OPTIONAL_DOWNLOAD } else { Duration::MAX };
        let fetch = async { timeout(patience, self.encoder_for(&set, &recipe).get()).await.ok() };
        let needed = needs_encoder.then(|| Handle::current().block_on(fetch)).flatten();
        let (base, problem) = needed.map(|content| (content.encoder, content.problem)).unwrap_or_default();
        let encoder = self.encoder.get().filter(|encoders| {
            recipe.wants_encoder(&set) && (!set.is_multilingual() || encoders.has_multilingual())
        });
        recipe.check(&set, if recipe.fine_tunes() { base.is_some() } else { encoder.is_some() }).map_err(
            |refusal| {
                anyhow!("{refusal}{}", problem.map(|problem| format!(": {problem}")).unwrap_or_default())
            },
        )?;
        let mut readings = Vec::new();
        for texts in set.texts().chunks(BATCH) {
            checkpoint()?;
            readings.extend(Reading::all(texts, encoder.as_deref())?);
        }
        let trainer = Trainer { set: &set, readings: &readings, checkpoint: &checkpoint };
        let (classifier, report, on_words) = match base.filter(|_| recipe.fine_tunes()) {
            Some(base) => {
                let tell = |done: f32| {
                    progress.send_replace((100.0 * done).floor() / 100.0);
                };
                yielding_threads()?.install(|| trainer.fine_tuned(&recipe, &base, &tell))?
            }
            None => trainer.custom(&recipe)?,
        };
        Ok((postcard::to_stdvec(&classifier)?, report, on_words))
    }

    /// The one that a training needs, if it needs any.
    pub(super) fn encoder_for(&self, set: &TrainingSet, recipe: &Recipe) -> &Slot {
        if recipe.fine_tunes() || set.is_multilingual() {
            self.encoder.base(set.is_multilingual())
        } else {
            &self.encoder.english
        }
    }
}

/// One for each core, which the system runs when requests leave it time.
fn yielding_threads() -> Result<ThreadPool, ThreadPoolBuildError> {
    let lower_priority = |_| {
        // Only on Linux does a thread have a priority of its own.
        if cfg!(target_os = "linux") {
            let _ = rustix::process::nice(NICENESS);
        }
    };
    ThreadPoolBuilder::new().num_threads(cores()).start_handler(lower_priority).build()
}
