//! Listing, reading and deleting classifiers.

use std::collections::BTreeMap;

use newsecho_core::classify::{Algorithm, Builtin, Report};
use newsecho_core::records::Time;
use serde::Serialize;
use strum::VariantArray;
use utoipa::ToSchema;

use super::Classifiers;
use super::sql::{self, ClassifierState, StoredClassifier};
use crate::runtime::{Error, Result, codes};

#[derive(Serialize, ToSchema)]
pub struct ClassifierSummary {
    name: String,
    state: ClassifierState,
    /// While a `transformer` trains, the share of its steps that is done. It may stop early.
    #[schema(minimum = 0, maximum = 1)]
    progress: Option<f32>,
    built_in: bool,
    labels: Vec<String>,
    /// Null until it has been trained, as is `macro_f1`.
    algorithm: Option<Algorithm>,
    macro_f1: Option<f64>,
    #[schema(value_type = Option<String>, format = DateTime)]
    trained_at: Option<Time>,
    /// Why it failed.
    error: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub struct ClassifierDetail {
    #[serde(flatten)]
    summary: ClassifierSummary,
    report: Option<Report>,
    /// The models that stand in where there is no encoder, by language: `en`, `tr` or `any`.
    reports_on_words: BTreeMap<&'static str, Report>,
}

impl From<StoredClassifier> for ClassifierDetail {
    fn from(stored: StoredClassifier) -> Self {
        let StoredClassifier {
            name,
            labels,
            state,
            error,
            progress,
            trained_at,
            report,
            report_on_words,
            ..
        } = stored;
        let (algorithm, macro_f1) = report.as_ref().map(|report| (report.algorithm, report.macro_f1)).unzip();
        Self {
            summary: ClassifierSummary {
                name,
                state,
                progress: progress.filter(|_| state == ClassifierState::Training),
                built_in: false,
                labels,
                algorithm,
                macro_f1,
                trained_at,
                error,
            },
            report,
            reports_on_words: report_on_words.map(|report| ("any", report)).into_iter().collect(),
        }
    }
}

impl From<Builtin> for ClassifierDetail {
    fn from(builtin: Builtin) -> Self {
        let models = builtin.models();
        let report = &models.with_encoder.report;
        let summary = ClassifierSummary {
            name: builtin.name().into(),
            state: ClassifierState::Ready,
            progress: None,
            built_in: true,
            labels: builtin.labels().to_vec(),
            algorithm: Some(report.algorithm),
            macro_f1: Some(report.macro_f1),
            trained_at: None,
            error: None,
        };
        let reports_on_words =
            [("en", models.english.report.clone()), ("tr", models.turkish.report.clone())].into();
        Self { summary, report: Some(report.clone()), reports_on_words }
    }
}

fn unknown_classifier(name: &str) -> Error {
    let name = &name[..name.floor_char_boundary(200)];
    Error::new(
        codes::UNKNOWN_CLASSIFIER,
        format!("there is no classifier `{name}`: GET /classifiers lists them"),
    )
}

pub fn refuse_builtin(name: &str) -> Result<()> {
    let detail = || format!("`{name}` is built in, and cannot be changed: give yours another name");
    name.parse::<Builtin>().map_or(Ok(()), |_| Err(Error::new(codes::BUILT_IN_CLASSIFIER, detail())))
}

impl Classifiers {
    /// The built-in ones, then the others by name.
    pub async fn classifiers(&self) -> Result<Vec<ClassifierSummary>> {
        let stored = sql::classifiers(&self.db, None).await?.into_iter().map(ClassifierDetail::from);
        let builtins = Builtin::VARIANTS.iter().copied().map(ClassifierDetail::from);
        Ok(builtins.chain(stored).map(|detail| detail.summary).collect())
    }

    pub async fn classifier(&self, name: &str) -> Result<ClassifierDetail> {
        match name.parse::<Builtin>() {
            Ok(builtin) => Ok(builtin.into()),
            Err(_) => self.stored_classifier(name).await.map(Into::into),
        }
    }

    pub async fn delete_classifier(&self, name: &str) -> Result<()> {
        refuse_builtin(name)?;
        if sql::delete_classifier(&self.db, name).await? { Ok(()) } else { Err(unknown_classifier(name)) }
    }

    pub async fn stored_classifier(&self, name: &str) -> Result<StoredClassifier> {
        sql::classifiers(&self.db, Some(name)).await?.pop().ok_or_else(|| unknown_classifier(name))
    }
}
