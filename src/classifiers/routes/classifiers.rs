//! `/classifiers`.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::response::Response;
use newsecho_core::classify::Algorithm;
use newsecho_core::formats::UploadParams;
use serde::{Deserialize, Serialize};
use tokio::sync::Mutex;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use crate::classifiers::Classifiers;
use crate::classifiers::details::{ClassifierDetail, ClassifierSummary};
use crate::classifiers::predictions::{PredictRequest, Predictions};
use crate::classifiers::training_requests::TrainingRequest;
use crate::http::{Json, List, Listing, Path, Query, Routes, Table};
use crate::ingest::{File, Form, UploadReport, receive};
use crate::runtime::{Error, Result, codes};

pub fn routes() -> Routes<Classifiers> {
    Routes::new()
        .routes(routes!(train_classifier, list_classifiers))
        .routes(routes!(get_classifier, train_classifier_from_file, delete_classifier))
        .routes(routes!(predict_labels))
}

/// Train a classifier
///
/// Training runs in the background. A classifier of the same name is replaced, and answers with its old model
/// until the new one is ready.
#[utoipa::path(post, path = "/classifiers", tag = "classifiers", request_body = TrainingRequest,
    responses((status = 202, description = "The examples are stored", body = ClassifierDetail)))]
async fn train_classifier(
    State(classifiers): State<Arc<Classifiers>>,
    Json(request): Json<TrainingRequest>,
) -> Result<(StatusCode, Json<ClassifierDetail>)> {
    Ok((StatusCode::ACCEPTED, Json(classifiers.train_classifier(request).await?)))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct FileParams {
    /// Chosen by cross-validation when left out.
    #[param(inline)]
    algorithm: Option<Algorithm>,
    /// Any of `counts`, `tf_idf` and `embeddings`, with commas between them. Chosen when left out.
    features: Option<String>,
    /// Detected for each text when left out.
    language: Option<String>,
    /// Columns with unusual names, as `field:name` pairs with commas between them.
    #[param(example = "text:Mesaj,label:Konu")]
    columns: Option<String>,
    /// The character set of a file with no byte-order mark. UTF-8 by default.
    charset: Option<String>,
}

#[derive(Serialize, ToSchema)]
struct TrainingFromFile {
    #[serde(flatten)]
    classifier: ClassifierDetail,
    upload: UploadReport,
}

/// Train a classifier from a file
///
/// CSV, JSON or JSON Lines, with the fields `text` and `label`. Otherwise as `POST /classifiers`.
#[utoipa::path(put, path = "/classifiers/{name}", tag = "classifiers", params(("name" = String, Path), FileParams),
    request_body(content((File = "application/octet-stream"), (Form = "multipart/form-data"))),
    responses((status = 202, description = "The examples are stored", body = TrainingFromFile)))]
async fn train_classifier_from_file(
    State(classifiers): State<Arc<Classifiers>>,
    Path(name): Path<String>,
    Query(FileParams { algorithm, features, language, columns, charset }): Query<FileParams>,
    request: Request,
) -> Result<(StatusCode, Json<TrainingFromFile>)> {
    let features =
        features.map(|list| list.split(',').map(|group| group.trim().parse()).collect()).transpose();
    let unknown =
        |_| Error::new(codes::INVALID_PARAMETER, "`features` may hold `counts`, `tf_idf` and `embeddings`");
    let (features, examples) = (features.map_err(unknown)?, Mutex::new(Vec::new()));
    let read = |file| async { classifiers.read_examples(file, &mut *examples.lock().await).await };
    let upload =
        receive(&classifiers.db, request, &UploadParams { columns, charset, ..Default::default() }, read)
            .await?;
    let request = TrainingRequest { name, examples: examples.into_inner(), algorithm, features, language };
    Ok((
        StatusCode::ACCEPTED,
        Json(TrainingFromFile { classifier: classifiers.train_classifier(request).await?, upload }),
    ))
}

impl Table for ClassifierSummary {
    const NAME: &str = "classifiers";
    const COLUMNS: &[&str] =
        &["name", "state", "built_in", "labels", "algorithm", "macro_f1", "trained_at", "error"];
}

/// List classifiers
#[utoipa::path(get, path = "/classifiers", tag = "classifiers", params(Listing),
    responses((status = 200, description = "The built-in ones, then the others by name", body = List<ClassifierSummary>)))]
async fn list_classifiers(State(classifiers): State<Arc<Classifiers>>, listing: Listing) -> Result<Response> {
    listing.respond_with(classifiers.classifiers().await?).await
}

/// Read a classifier's state and its cross-validation
#[utoipa::path(get, path = "/classifiers/{name}", tag = "classifiers", params(("name" = String, Path, example = "good-bad")),
    responses((status = 200, description = "The classifier", body = ClassifierDetail)))]
async fn get_classifier(
    State(classifiers): State<Arc<Classifiers>>,
    Path(name): Path<String>,
) -> Result<Json<ClassifierDetail>> {
    classifiers.classifier(&name).await.map(Json)
}

/// Delete a classifier, with its examples
#[utoipa::path(delete, path = "/classifiers/{name}", tag = "classifiers", params(("name" = String, Path)),
    responses((status = 204, description = "Deleted")))]
async fn delete_classifier(
    State(classifiers): State<Arc<Classifiers>>,
    Path(name): Path<String>,
) -> Result<StatusCode> {
    classifiers.delete_classifier(&name).await.map(|()| StatusCode::NO_CONTENT)
}

/// Label texts
///
/// Nothing is stored.
#[utoipa::path(post, path = "/classifiers/{name}/predict", tag = "classifiers",
    params(("name" = String, Path, example = "good-bad")), request_body = PredictRequest,
    responses((status = 200, description = "A label for each text", body = Predictions)))]
async fn predict_labels(
    State(classifiers): State<Arc<Classifiers>>,
    Path(name): Path<String>,
    Json(request): Json<PredictRequest>,
) -> Result<Json<Predictions>> {
    classifiers.predict(&name, request).await.map(Json)
}
