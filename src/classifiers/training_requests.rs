//! Taking the examples for a classifier.

use std::sync::Arc;

use newsecho_core::classify::{Algorithm, FeatureGroup, InvalidTraining, MAX_EXAMPLES, Recipe, TrainingSet};
use newsecho_core::formats;
use newsecho_core::records::Example;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::details::{ClassifierDetail, refuse_builtin};
use super::{Classifiers, sql};
use crate::encoder::EncoderState;
use crate::ingest::{Chunks, Upload, UploadReport};
use crate::runtime::{Error, Result, codes};

const MAX_NAME_CHARACTERS: usize = 64;

const MAX_EXAMPLE_BYTES: usize = 32 << 20;

/// It is stored as it is, so a later release must still read it.
#[derive(Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct TrainingRequest {
    /// Up to 64 letters, digits, hyphens and underscores.
    #[schema(example = "desk")]
    pub name: String,
    /// At least five for each of at least two labels.
    #[schema(max_items = 50000)]
    pub examples: Vec<Example>,
    /// Chosen by cross-validation when left out.
    pub algorithm: Option<Algorithm>,
    /// Chosen by cross-validation when left out.
    pub features: Option<Vec<FeatureGroup>>,
    /// Detected for each text when left out.
    pub language: Option<String>,
}

impl TrainingRequest {
    pub fn read(&self) -> Result<(TrainingSet, Recipe), InvalidTraining> {
        let set = TrainingSet::new(&self.examples, self.language.as_deref())?;
        Ok((set, Recipe { algorithm: self.algorithm, features: self.features.clone() }))
    }
}

impl From<InvalidTraining> for Error {
    fn from(error: InvalidTraining) -> Self {
        use InvalidTraining::*;
        let code = match error {
            TooManyExamples(_) | TooManyForAlgorithm { .. } | TooManyLabels(_) => codes::TOO_MANY_ITEMS,
            TooFewLabels | TooFewExamples { .. } => codes::TOO_LITTLE_TO_TRAIN,
            EmptyText(_) | BadLabel(_) | NoFeatures | BayesOnEmbeddings | UnknownLanguage
            | TransformerOnWords => codes::INVALID_FIELD,
            NoEncoder => codes::NO_ENCODER,
        };
        Self::new(code, error)
    }
}

impl Classifiers {
    /// A classifier of that name is replaced, and answers with its old model until the new one is ready.
    pub async fn train_classifier(self: &Arc<Self>, request: TrainingRequest) -> Result<ClassifierDetail> {
        let name = request.name.clone();
        let is_plain = name.chars().all(|found| found.is_alphanumeric() || "-_".contains(found));
        if !is_plain || !(1..=MAX_NAME_CHARACTERS).contains(&name.chars().count()) {
            let detail =
                format!("`name` must be 1 to {MAX_NAME_CHARACTERS} letters, digits, hyphens and underscores");
            return Err(Error::new(codes::INVALID_FIELD, detail));
        }
        refuse_builtin(&name)?;
        let classifiers = self.clone();
        let check = move || {
            let (set, recipe) = request.read()?;
            let state = classifiers.encoder_for(&set, &recipe).state();
            recipe.check(&set, !matches!(state, EncoderState::Off | EncoderState::Failed))?;
            Ok::<_, Error>((set.labels().to_vec(), serde_json::to_vec(&request).map_err(Error::internal)?))
        };
        let (labels, request) = self.admission.compute(check).await??;
        sql::request_training(&self.db, &name, &labels, &request).await?;
        self.changes.announce();
        self.classifier(&name).await
    }

    /// Adds a file's examples to those of the request's earlier files.
    pub async fn read_examples(&self, upload: Upload, examples: &mut Vec<Example>) -> Result<UploadReport> {
        let weight = |example: &Example| example.text.len() + example.label.len();
        let mut chunks = Chunks::read(&self.admission, upload, move |input, options, chunker| {
            formats::read_examples(input, options, |record| chunker.push(record, weight))
        })?;
        let before = examples.len();
        while let Some(chunk) = chunks.next().await? {
            examples.extend(chunk);
            if examples.len() > MAX_EXAMPLES || examples.iter().map(weight).sum::<usize>() > MAX_EXAMPLE_BYTES
            {
                let most = format!("{MAX_EXAMPLES} examples and {} MiB of text", MAX_EXAMPLE_BYTES >> 20);
                return Err(Error::new(codes::TOO_LARGE, format!("a classifier takes at most {most}")));
            }
        }
        chunks.report.inserted = (examples.len() - before) as u64;
        Ok(chunks.finish())
    }
}
