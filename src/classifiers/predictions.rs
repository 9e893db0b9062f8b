//! Labelling texts with a classifier.

use std::sync::Arc;

use newsecho_core::classify::{Builtin, CustomClassifier, Prediction, Reading, STORED_FORMAT};
use newsecho_core::learn::encoder::{EncoderError, Supplier};
use newsecho_core::text::Language;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::Classifiers;
use super::sql::{self, StoredClassifier};
use crate::encoder::EncoderState;
use crate::http::texts::{MAX_TEXTS, with_languages};
use crate::runtime::{Error, Result, codes};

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

impl Classifiers {
    pub async fn predict(&self, name: &str, request: PredictRequest) -> Result<Predictions> {
        Error::unless_at_most(MAX_TEXTS, request.texts.len(), "texts")?;
        let (state, encoders) = (self.encoder.english.state(), self.encoder.get());
        let predictions = if let Ok(builtin) = name.parse::<Builtin>() {
            self.predict_by(request, move |texts| {
                Ok(Reading::all(texts, encoders.as_deref())?
                    .iter()
                    .map(|reading| builtin.predict(reading))
                    .collect())
            })
            .await?
        } else {
            let classifier = self.custom_classifier(name).await?;
            let base =
                classifier.tuned.as_ref().map(|tuned| self.encoder.base(tuned.is_multilingual).clone());
            self.predict_by(request, move |texts| {
                classifier.predict(
                    texts,
                    encoders.as_deref(),
                    base.and_then(|base| base.request()).as_deref(),
                )
            })
            .await?
        };
        Ok(Predictions { encoder: state, predictions })
    }

    async fn predict_by(
        &self,
        request: PredictRequest,
        predict: impl FnOnce(&[(&str, Language)]) -> Result<Vec<Prediction>, EncoderError> + Send + 'static,
    ) -> Result<Vec<Prediction>> {
        let work = move || predict(&with_languages(&request.texts, request.language.as_deref()));
        self.admission.compute(work).await?.map_err(Error::internal)
    }

    async fn custom_classifier(&self, name: &str) -> Result<Arc<CustomClassifier>> {
        let stored = self.stored_classifier(name).await?;
        self.models.get(&stored.name, stored.trained, |_| self.open_model(&stored)).await
    }

    async fn open_model(&self, stored: &StoredClassifier) -> Result<Arc<CustomClassifier>> {
        let name = &stored.name;
        let Some(model) = sql::classifier_model(&self.db, name, STORED_FORMAT).await? else {
            let detail = match &stored.error {
                Some(error) => format!("the training of `{name}` failed: {error}"),
                None => format!("`{name}` is still training: GET /classifiers/{name} says when it is ready"),
            };
            return Err(Error::new(codes::CLASSIFIER_NOT_READY, detail));
        };
        let opened = self.admission.compute(move || postcard::from_bytes::<CustomClassifier>(&model)).await?;
        opened.map(Arc::new).map_err(Error::internal)
    }
}
