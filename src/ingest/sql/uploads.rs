//! The list of recent uploads.

use newsecho_core::records::Time;
use serde::{Deserialize, Serialize};
use sqlx::{Result, Row};
use utoipa::ToSchema;

use crate::runtime::{Database, column_type, from_row};

/// An upload can be taken back for so long. What it replaced is kept until then.
const KEPT_DAYS: i32 = 30;

/// The commit of an upload's next chunk makes this one durable too, and its last figures may be lost.
const WITHOUT_WAITING: &str = "FROM set_config('synchronous_commit', 'off', true)";

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct UploadId(pub i64);

column_type!(UploadId as i64, |id: &UploadId| id.0, |number| Ok::<_, sqlx::Error>(UploadId(number)));

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema, strum::Display, strum::EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum UploadKind {
    Tweets,
    Articles,
    ShortLinks,
    LabelledTrends,
    Follows,
}

column_type!(UploadKind);

/// An `unfinished` upload is running, or broke off.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema, strum::Display, strum::EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum UploadState {
    Unfinished,
    Finished,
    TakenBack,
}

column_type!(UploadState);

#[derive(Serialize, ToSchema)]
pub struct UploadSummary {
    #[schema(example = "17")]
    pub id: String,
    #[serde(skip)]
    pub key: UploadId,
    pub kind: UploadKind,
    /// The `name` that it was given, or that of its first file.
    pub name: Option<String>,
    pub state: UploadState,
    #[schema(value_type = String, format = DateTime)]
    pub started_at: Time,
    /// These are from its report, and null if it never gave one.
    pub inserted: Option<i64>,
    pub updated: Option<i64>,
    pub duplicates: Option<i64>,
    pub rejected: Option<i64>,
}

from_row!(UploadSummary {
    id = |row| row.try_get("printed_id"), key = |row| row.try_get("id"), kind, name, state, started_at,
    inserted, updated, duplicates, rejected
});

pub async fn start_upload(db: &Database, kind: UploadKind, name: Option<&str>) -> Result<UploadId> {
    let query = format!("INSERT INTO uploads (kind, name) SELECT $1, $2 {WITHOUT_WAITING} RETURNING id");
    sqlx::query_scalar(sqlx::AssertSqlSafe(query)).bind(kind).bind(name).fetch_one(db).await
}

/// Takes how many records were inserted, updated, duplicates and rejected.
pub async fn finish_upload(db: &Database, upload: UploadId, counts: [u64; 4]) -> Result<()> {
    let query = format!(
        "UPDATE uploads SET (state, inserted, updated, duplicates, rejected) = ('finished', $2[1], $2[2], $2[3], $2[4])
         {WITHOUT_WAITING} WHERE id = $1"
    );
    let query = sqlx::query(sqlx::AssertSqlSafe(query)).bind(upload).bind(counts.map(|count| count as i64));
    query.execute(db).await.map(drop)
}

pub async fn note_taken_back(db: &Database, upload: UploadId) -> Result<()> {
    let query = sqlx::query("UPDATE uploads SET state = 'taken_back' WHERE id = $1").bind(upload);
    query.execute(db).await.map(drop)
}

/// The latest first, from `newest` down.
pub async fn uploads(db: &Database, newest: UploadId, limit: usize) -> Result<Vec<UploadSummary>> {
    let query = sqlx::query_as(
        "SELECT *, id::text AS printed_id FROM uploads WHERE id <= $1 ORDER BY id DESC LIMIT $2",
    );
    query.bind(newest).bind(limit as i64).fetch_all(db).await
}

pub async fn prune_uploads(db: &Database) -> Result<()> {
    // Ids grow with time, so the search ends at the first recent one.
    let query = "WITH kept AS (SELECT coalesce(
                 (SELECT id FROM uploads WHERE started_at > now() - $1 * interval '1 day' ORDER BY id LIMIT 1),
                 (SELECT max(id) + 1 FROM uploads)) AS id),
             listed AS (DELETE FROM uploads WHERE id < (SELECT id FROM kept))
         DELETE FROM upload_records WHERE upload < (SELECT id FROM kept)";
    sqlx::query(query).bind(KEPT_DAYS).execute(db).await.map(drop)
}
