//! Users' classifiers, and the jobs that train them.

use std::time::Duration;

use newsecho_core::classify::Report;
use newsecho_core::records::Time;
use serde::Serialize;
use sqlx::types::Json;
use sqlx::{Postgres, Result, Row};
use utoipa::ToSchema;

use crate::runtime::{Database, JobKind, NewJob, add_jobs, column_type, from_row};

pub const TRAINING_JOB: JobKind = JobKind {
    name: "training",
    lanes_at_once: 1,
    jobs_per_turn: 1,
    pause: Duration::ZERO,
    lease: Duration::from_secs(10),
    grace: Duration::ZERO,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema, strum::Display, strum::EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum ClassifierState {
    Training,
    Ready,
    Failed,
}

column_type!(ClassifierState);

pub struct StoredClassifier {
    pub name: String,
    pub labels: Vec<String>,
    pub state: ClassifierState,
    pub error: Option<String>,
    pub progress: Option<f32>,
    /// A number that no other model has.
    pub trained: Option<i64>,
    pub trained_at: Option<Time>,
    pub report: Option<Report>,
    pub report_on_words: Option<Report>,
}

from_row!(StoredClassifier {
    name, labels, state, error, progress, trained, trained_at,
    report = |row| Ok(row.try_get::<Option<Json<_>>, _>("report")?.map(|json| json.0)),
    report_on_words = |row| Ok(row.try_get::<Option<Json<_>>, _>("report_on_words")?.map(|json| json.0))
});

/// Queues a training, unless the classifier has had this very request and did not fail.
pub async fn request_training(db: &Database, name: &str, labels: &[String], request: &[u8]) -> Result<()> {
    let query = "INSERT INTO classifiers (name, labels, request) VALUES ($1, $2, $3)
         ON CONFLICT (name) DO UPDATE SET labels = $2, request = $3,
             training = DEFAULT, state = DEFAULT, error = NULL, progress = NULL
        WHERE classifiers.request <> $3 OR classifiers.state = 'failed' RETURNING training, name";
    queue_trainings(db, sqlx::query_as(query).bind(name).bind(labels).bind(request)).await
}

/// Queues the classifiers whose model another release has stored in another format.
pub async fn retrain_other_formats(db: &Database, format: i64) -> Result<()> {
    let query = "UPDATE classifiers SET state = 'training' WHERE state = 'ready' AND format <> $1 RETURNING training, name";
    queue_trainings(db, sqlx::query_as(query).bind(format)).await
}

/// `change` returns the number and the name of each training.
async fn queue_trainings(
    db: &Database,
    change: sqlx::query::QueryAs<'_, Postgres, (i64, String), sqlx::postgres::PgArguments>,
) -> Result<()> {
    let mut transaction = db.begin().await?;
    let trainings = change.fetch_all(&mut *transaction).await?;
    let jobs = trainings.iter().map(|(key, name)| NewJob {
        key: *key,
        lane: format!("classifier {name}"),
        argument: name,
    });
    add_jobs(&mut *transaction, &TRAINING_JOB, jobs.collect(), true).await?;
    transaction.commit().await
}

/// All by name, or the one named.
pub async fn classifiers(db: &Database, name: Option<&str>) -> Result<Vec<StoredClassifier>> {
    let query = "SELECT name, labels, state, error, progress, trained, trained_at, report, report_on_words
         FROM classifiers WHERE name = $1 OR $1 IS NULL ORDER BY name";
    sqlx::query_as(query).bind(name).fetch_all(db).await
}

/// The model, if it is in this format.
pub async fn classifier_model(db: &Database, name: &str, format: i64) -> Result<Option<Vec<u8>>> {
    let query = sqlx::query_scalar("SELECT model FROM classifiers WHERE name = $1 AND format = $2");
    query.bind(name).bind(format).fetch_optional(db).await
}

/// False if there was none.
pub async fn delete_classifier(db: &Database, name: &str) -> Result<bool> {
    let query = sqlx::query("DELETE FROM classifiers WHERE name = $1").bind(name);
    Ok(query.execute(db).await?.rows_affected() > 0)
}

/// `None` once the training has ended, or its classifier is deleted or replaced.
pub async fn training_request(db: &Database, training: i64) -> Result<Option<Vec<u8>>> {
    let query =
        sqlx::query_scalar("SELECT request FROM classifiers WHERE training = $1 AND state = 'training'");
    query.bind(training).fetch_optional(db).await
}

/// False once its classifier is deleted or replaced.
pub async fn is_wanted(db: &Database, training: i64) -> Result<bool> {
    let query = sqlx::query_scalar("SELECT EXISTS (SELECT FROM classifiers WHERE training = $1)");
    query.bind(training).fetch_one(db).await
}

pub async fn report_progress(db: &Database, training: i64, done: Option<f32>) -> Result<()> {
    let query = sqlx::query(
        "UPDATE classifiers SET progress = $2 WHERE training = $1 AND progress IS DISTINCT FROM $2",
    );
    query.bind(training).bind(done).execute(db).await.map(drop)
}

pub async fn finish_training(
    db: &Database,
    training: i64,
    (format, model): (i64, &[u8]),
    report: &Report,
    report_on_words: Option<&Report>,
) -> Result<()> {
    let query = "UPDATE classifiers SET state = 'ready', trained = nextval('trainings'),
             trained_at = now(), format = $2, model = $3, report = $4, report_on_words = $5
         WHERE training = $1";
    let query = sqlx::query(query).bind(training).bind(format).bind(model);
    query.bind(Json(report)).bind(report_on_words.map(Json)).execute(db).await.map(drop)
}

pub async fn fail_training(db: &Database, training: i64, error: &str) -> Result<()> {
    let query = sqlx::query("UPDATE classifiers SET state = 'failed', error = $2 WHERE training = $1");
    query.bind(training).bind(error).execute(db).await.map(drop)
}
