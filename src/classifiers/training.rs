//! Training users' classifiers in the background, one at a time on each server.

use std::sync::Arc;
use std::time::Duration;

use newsecho_core::classify::{Interrupted, Reading, Report, STORED_FORMAT, Trainer};
use tokio::task::spawn_blocking;
use tokio_util::sync::CancellationToken;

use super::training_requests::TrainingRequest;
use super::{Classifiers, sql};
use crate::runtime::{Job, Outcome, Result};

/// How often a training looks whether its classifier has been deleted or replaced.
const LOOK_EVERY: Duration = Duration::from_millis(500);

/// Short, since someone is waiting for the classifier.
const LONGEST_WAIT: Duration = Duration::from_secs(2);

/// A training that takes its server down, perhaps for want of memory, must not do so for ever.
const MAX_ATTEMPTS: i32 = 5;

/// Examples read between two checkpoints.
const BATCH: usize = 64;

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
        let classifiers = self.clone();
        let mut work = spawn_blocking(move || classifiers.train(&request, &abandoned));
        let outcome = loop {
            match tokio::time::timeout(LOOK_EVERY, &mut work).await {
                Ok(outcome) => break outcome?,
                Err(_) if sql::is_wanted(&self.db, number).await? => {}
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
    ) -> anyhow::Result<(Vec<u8>, Report, Option<Report>)> {
        let priority = self.admission.low_priority(LONGEST_WAIT);
        let checkpoint = || {
            priority.wait_blocking();
            if abandoned.is_cancelled() { Err(Interrupted) } else { Ok(()) }
        };
        let encoder = self.encoder.get();
        let (set, recipe) = serde_json::from_slice::<TrainingRequest>(request)?.check(encoder.is_some())?;
        let encoder = encoder.filter(|_| recipe.wants_encoder(&set));
        let mut readings = Vec::new();
        for texts in set.texts().chunks(BATCH) {
            checkpoint()?;
            readings.extend(Reading::all(texts, encoder.as_deref())?);
        }
        let trainer = Trainer { set: &set, readings: &readings, checkpoint: &checkpoint };
        let (classifier, report, on_words) = trainer.custom(&recipe)?;
        Ok((postcard::to_stdvec(&classifier)?, report, on_words))
    }
}
