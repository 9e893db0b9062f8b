//! What each upload did to each of its records, so that it can be taken back.
//!
//! A record that a later upload also held stays as it is. The later upload takes over what the earlier one did to
//! it, so taking both back, in either order, ends where the first began.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use sqlx::{PgConnection, Result};
use utoipa::ToSchema;

use super::uploads::{UploadId, UploadKind};
use crate::runtime::undecodable;

/// Bounds a transaction.
const WITHDRAWN_AT_ONCE: i64 = 20_000;

pub enum Effect {
    Added,
    /// With what was there.
    Replaced(Value),
    Repeated,
}

/// What must be done to the records, each named as in `note_effects`.
pub struct Undo<Record> {
    pub remove: Vec<String>,
    pub restore: Vec<(String, Record)>,
    kept: u64,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, ToSchema)]
pub struct Undone {
    /// Records that the upload had added.
    pub removed: u64,
    /// Records that it had changed, which are as before.
    pub restored: u64,
    /// Records that stay, since another upload has them too.
    pub kept: u64,
}

impl<Record> Undo<Record> {
    pub fn counts(&self) -> Undone {
        Undone { removed: self.remove.len() as u64, restored: self.restore.len() as u64, kept: self.kept }
    }
}

/// Takes each record's name with its effect. Of several on one record, the first change is kept.
pub async fn note_effects(
    connection: &mut PgConnection,
    upload: UploadId,
    kind: UploadKind,
    effects: Vec<(String, Effect)>,
) -> Result<()> {
    if effects.is_empty() {
        return Ok(());
    }
    let query = "INSERT INTO upload_records AS noted (kind, record, upload, is_new, before)
         SELECT DISTINCT ON (record) $1, record, $2, is_new, before
         FROM unnest($3::text[], $4::boolean[], $5::text[]) AS given (record, is_new, before) ORDER BY record, is_new DESC, before
         ON CONFLICT (kind, record, upload) DO UPDATE SET before = coalesce(noted.before, excluded.before)";
    let columns = effects.into_iter().map(|(record, effect)| match effect {
        Effect::Added => (record, true, None),
        Effect::Replaced(before) => (record, false, Some(before.to_string())),
        Effect::Repeated => (record, false, None),
    });
    let (records, are_new, befores): (Vec<_>, Vec<_>, Vec<_>) = columns.collect();
    let query = sqlx::query(query).bind(kind).bind(upload).bind(records).bind(are_new).bind(befores);
    query.execute(connection).await.map(drop)
}

/// No upload answers for these records any more, and their earlier versions are gone.
pub async fn forget_records(connection: &mut PgConnection, kind: UploadKind, records: &[&str]) -> Result<()> {
    let query = sqlx::query("DELETE FROM upload_records WHERE kind = $1 AND record = ANY($2)");
    query.bind(kind).bind(records).execute(connection).await.map(drop)
}

/// Takes the next of an upload's records off its list. The caller undoes them in the same transaction.
pub async fn withdraw_records<Record: DeserializeOwned>(
    connection: &mut PgConnection,
    upload: UploadId,
) -> Result<Undo<Record>> {
    let query = "WITH own AS (
                 DELETE FROM upload_records WHERE ctid = ANY (ARRAY (SELECT ctid FROM upload_records WHERE upload = $1 LIMIT $2))
                 RETURNING *),
             succeeded AS MATERIALIZED (
                 SELECT own.*, (SELECT upload FROM upload_records AS later
                     WHERE (later.kind, later.record) = (own.kind, own.record) AND later.number > own.number
                     ORDER BY number LIMIT 1) AS heir
                 FROM own),
             passed_on AS (
                 UPDATE upload_records AS later
                 SET is_new = later.is_new OR own.is_new, before = coalesce(own.before, later.before)
                 FROM succeeded AS own WHERE (later.kind, later.record, later.upload) = (own.kind, own.record, own.heir))
         SELECT record, is_new AND heir IS NULL, CASE WHEN heir IS NULL THEN before END FROM succeeded";
    let rows: Vec<(String, bool, Option<String>)> =
        sqlx::query_as(query).bind(upload).bind(WITHDRAWN_AT_ONCE).fetch_all(connection).await?;
    let mut undo = Undo { remove: Vec::new(), restore: Vec::new(), kept: 0 };
    for (record, is_new, before) in rows {
        match before {
            _ if is_new => undo.remove.push(record),
            Some(before) => undo.restore.push((record, serde_json::from_str(&before).map_err(undecodable)?)),
            None => undo.kept += 1,
        }
    }
    Ok(undo)
}
