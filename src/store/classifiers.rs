//! Users' classifiers. The table is also the queue of their training.

use serde::Serialize;
use sqlx::PgTransaction;
use sqlx::types::Json;
use utoipa::ToSchema;

use super::{Result, Store};
use crate::classify::Report;
use crate::records::Time;

/// Keeps the advisory locks of trainings apart from any others.
const TRAINING_LOCKS: i32 = 0x636c_6173;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema, sqlx::Type)]
#[serde(rename_all = "snake_case")]
#[sqlx(type_name = "text", rename_all = "snake_case")]
pub enum ClassifierState {
    Training,
    Ready,
    Failed,
}

#[derive(sqlx::FromRow)]
pub struct StoredClassifier {
    pub name: String,
    pub labels: Vec<String>,
    pub state: ClassifierState,
    pub error: Option<String>,
    /// A number that no other model has.
    pub trained: Option<i64>,
    pub trained_at: Option<Time>,
    #[sqlx(json(nullable))]
    pub report: Option<Report>,
    #[sqlx(json(nullable))]
    pub report_on_words: Option<Report>,
}

/// A training that no other server takes until this is dropped, or its server dies.
pub struct Training {
    pub number: i64,
    pub name: String,
    pub request: Vec<u8>,
    /// This one included.
    pub attempts: i16,
    _claim: PgTransaction<'static>,
}

impl Store {
    /// Queues a training, unless the classifier has had this very request and did not fail.
    pub async fn request_training(&self, name: &str, labels: &[String], request: &[u8]) -> Result<()> {
        let query = "INSERT INTO classifiers (name, labels, request) VALUES ($1, $2, $3)
             ON CONFLICT (name) DO UPDATE SET labels = $2, request = $3,
                 training = DEFAULT, state = DEFAULT, attempts = DEFAULT, error = NULL
             WHERE classifiers.request <> $3 OR classifiers.state = 'failed'";
        Ok(sqlx::query(query).bind(name).bind(labels).bind(request).execute(&self.pool).await.map(drop)?)
    }

    /// All by name, or the one named.
    pub async fn classifiers(&self, name: Option<&str>) -> Result<Vec<StoredClassifier>> {
        let query = "SELECT name, labels, state, error, trained, trained_at, report, report_on_words
             FROM classifiers WHERE name = $1 OR $1 IS NULL ORDER BY name";
        Ok(sqlx::query_as(query).bind(name).fetch_all(&self.pool).await?)
    }

    /// The model with its number, if it is in this format.
    pub async fn classifier_model(&self, name: &str, format: i64) -> Result<Option<(i64, Vec<u8>)>> {
        let query = sqlx::query_as("SELECT trained, model FROM classifiers WHERE name = $1 AND format = $2");
        Ok(query.bind(name).bind(format).fetch_optional(&self.pool).await?)
    }

    /// False if there was none.
    pub async fn delete_classifier(&self, name: &str) -> Result<bool> {
        let query = sqlx::query("DELETE FROM classifiers WHERE name = $1").bind(name);
        Ok(query.execute(&self.pool).await?.rows_affected() > 0)
    }

    /// The oldest free training that is asked for, or needed because the model is in another format.
    /// The claim is an advisory lock, so that deleting or replacing the classifier need not wait for it.
    pub async fn claim_training(&self, format: i64) -> Result<Option<Training>> {
        let due = "(state = 'training' OR state = 'ready' AND format <> $1)";
        let waiting = format!("SELECT training FROM classifiers WHERE {due} ORDER BY training");
        let start = format!(
            "UPDATE classifiers SET state = 'training', attempts = attempts + 1 WHERE training = $2 AND {due}
             RETURNING name, request, attempts"
        );
        for number in
            sqlx::query_scalar(sqlx::AssertSqlSafe(waiting)).bind(format).fetch_all(&self.pool).await?
        {
            let mut claim = self.pool.begin().await?;
            let lock = sqlx::query_scalar("SELECT pg_try_advisory_xact_lock($1, $2::integer)");
            if !lock.bind(TRAINING_LOCKS).bind::<i64>(number).fetch_one(&mut *claim).await? {
                continue;
            }
            // Outside the claim, so that an attempt which kills the server is counted.
            let started = sqlx::query_as(sqlx::AssertSqlSafe(&*start)).bind(format).bind(number);
            if let Some((name, request, attempts)) = started.fetch_optional(&self.pool).await? {
                return Ok(Some(Training { number, name, request, attempts, _claim: claim }));
            }
        }
        Ok(None)
    }

    /// False once its classifier is deleted or replaced.
    pub async fn is_wanted(&self, training: i64) -> Result<bool> {
        let query = sqlx::query_scalar("SELECT EXISTS (SELECT FROM classifiers WHERE training = $1)");
        Ok(query.bind(training).fetch_one(&self.pool).await?)
    }

    pub async fn finish_training(
        &self,
        training: i64,
        (format, model): (i64, &[u8]),
        report: &Report,
        report_on_words: Option<&Report>,
    ) -> Result<()> {
        let query = "UPDATE classifiers SET state = 'ready', attempts = 0, trained = nextval('trainings'),
                 trained_at = now(), format = $2, model = $3, report = $4, report_on_words = $5
             WHERE training = $1";
        let query = sqlx::query(query).bind(training).bind(format).bind(model);
        Ok(query.bind(Json(report)).bind(report_on_words.map(Json)).execute(&self.pool).await.map(drop)?)
    }

    pub async fn fail_training(&self, training: i64, error: &str) -> Result<()> {
        let query = sqlx::query("UPDATE classifiers SET state = 'failed', error = $2 WHERE training = $1");
        Ok(query.bind(training).bind(error).execute(&self.pool).await.map(drop)?)
    }
}
