//! Labelling texts with a classifier.

use std::sync::Arc;

use quick_cache::sync::Cache;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::encoder::EncoderState;
use super::texts::{MAX_TEXTS, with_languages};
use super::{Error, Result, Service, codes};
use crate::classify::{Builtin, CustomClassifier, Prediction, Reading, STORED_FORMAT};

const CACHED_CLASSIFIERS: usize = 32;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct PredictRequest {
    /// The first 10,000 bytes of each are read.
    #[schema(max_items = 1000, example = json!(["Everyone off the stranded ferry is safe"]))]
    texts: Vec<String>,
    /// Detected for each text when left out.
    language: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub struct Predictions {
    encoder: EncoderState,
    predictions: Vec<Prediction>,
}

/// By the model's number, which a new training changes.
pub(super) struct ClassifierCache(Cache<i64, Arc<CustomClassifier>>);

impl Default for ClassifierCache {
    fn default() -> Self {
        Self(Cache::new(CACHED_CLASSIFIERS))
    }
}

impl Service {
    pub async fn predict(&self, name: &str, request: PredictRequest) -> Result<Predictions> {
        Error::unless_at_most(MAX_TEXTS, request.texts.len(), "texts")?;
        if let Ok(builtin) = name.parse::<Builtin>() {
            return self.predict_by(request, true, move |reading| builtin.predict(reading)).await;
        }
        let classifier = self.custom_classifier(name).await?;
        self.predict_by(request, classifier.uses_encoder(), move |reading| classifier.predict(reading)).await
    }

    async fn predict_by(
        &self,
        request: PredictRequest,
        uses_encoder: bool,
        predict: impl Fn(&Reading) -> Prediction + Send + 'static,
    ) -> Result<Predictions> {
        let slot = self.encoder.load_full();
        self.compute(move || {
            let texts = with_languages(&request.texts, request.language.as_deref());
            let readings = Reading::all(&texts, slot.encoder.as_deref().filter(|_| uses_encoder));
            let predictions = readings.map_err(Error::internal)?.iter().map(predict).collect();
            Ok(Predictions { encoder: slot.state, predictions })
        })
        .await?
    }

    async fn custom_classifier(&self, name: &str) -> Result<Arc<CustomClassifier>> {
        let stored = self.stored_classifier(name).await?;
        if let Some(cached) = stored.trained.and_then(|number| self.classifiers.0.get(&number)) {
            return Ok(cached);
        }
        let Some((number, model)) = self.store.classifier_model(name, STORED_FORMAT).await? else {
            let detail = match stored.error {
                Some(error) => format!("the training of `{name}` failed: {error}"),
                None => format!("`{name}` is still training: GET /classifiers/{name} says when it is ready"),
            };
            return Err(Error::new(codes::CLASSIFIER_NOT_READY, detail));
        };
        let opened = self.compute(move || postcard::from_bytes::<CustomClassifier>(&model)).await?;
        let classifier = Arc::new(opened.map_err(Error::internal)?);
        self.classifiers.0.insert(number, classifier.clone());
        Ok(classifier)
    }
}
