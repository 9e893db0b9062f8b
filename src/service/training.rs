//! Training users' classifiers in the background, one at a time on each server.

use std::time::Duration;

use tokio::task::spawn_blocking;
use tokio_util::sync::CancellationToken;

use super::courtesy::Courtesy;
use super::encoder::EncoderState;
use super::training_requests::TrainingRequest;
use super::{Result, Service};
use crate::classify::{Interrupted, Reading, Report, STORED_FORMAT, Trainer};
use crate::store::Training;

const LOOK_EVERY: Duration = Duration::from_millis(500);
/// Short, since someone is waiting for the classifier.
const PATIENCE: Duration = Duration::from_secs(2);
/// A training that takes its server down, perhaps for want of memory, must not do so for ever.
const MAX_ATTEMPTS: i16 = 5;
/// Examples read between two checkpoints.
const BATCH: usize = 64;

impl Service {
    pub(super) fn start_training(&self) {
        self.repeat_work("training a classifier", LOOK_EVERY, Self::train_next);
    }

    async fn train_next(self) -> Result<bool> {
        if self.encoder.load().state == EncoderState::Loading {
            return Ok(false);
        }
        let Some(mut training) = self.store.claim_training(STORED_FORMAT).await? else { return Ok(false) };
        let Training { number, attempts, .. } = training;
        if attempts > MAX_ATTEMPTS {
            let error =
                format!("it was cut short {MAX_ATTEMPTS} times: send it again, or with fewer examples");
            self.store.fail_training(number, &error).await?;
            return Ok(true);
        }
        let (abandoned, request) = (CancellationToken::new(), std::mem::take(&mut training.request));
        let _stops_the_thread = abandoned.clone().drop_guard();
        let service = self.clone();
        let mut work = spawn_blocking(move || service.train(&request, &abandoned));
        let outcome = loop {
            match tokio::time::timeout(LOOK_EVERY, &mut work).await {
                Ok(outcome) => break outcome?,
                Err(_) if self.store.is_wanted(number).await? => {}
                Err(_) => return Ok(true),
            }
        };
        match outcome {
            Ok((model, report, on_words)) => {
                self.store
                    .finish_training(number, (STORED_FORMAT, &model), &report, on_words.as_ref())
                    .await?;
                tracing::info!(name = training.name, report.macro_f1, "trained a classifier");
            }
            Err(error) => self.store.fail_training(number, &error.to_string()).await?,
        }
        Ok(true)
    }

    /// The model as it is stored, and its reports.
    fn train(
        &self,
        request: &[u8],
        abandoned: &CancellationToken,
    ) -> anyhow::Result<(Vec<u8>, Report, Option<Report>)> {
        let courtesy = Courtesy::new(PATIENCE);
        let checkpoint = || {
            courtesy.give_way_blocking(self);
            if abandoned.is_cancelled() { Err(Interrupted) } else { Ok(()) }
        };
        let encoder = self.encoder.load().encoder.clone();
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
