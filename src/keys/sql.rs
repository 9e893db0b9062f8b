//! API keys, of which only the hashes are stored.

use std::hash::Hash;

use chrono::{DateTime, Utc};
use sqlx::Result;

use crate::runtime::{Database, column_type, from_row};

pub type KeyHash = [u8; 32];

/// What a key may do. Each scope includes those before it.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    clap::ValueEnum,
    strum::EnumString,
    strum::Display,
)]
#[strum(serialize_all = "lowercase")]
pub enum Scope {
    /// Score texts and show the embed; safe to put in a web page
    Public,
    /// Read everything but alerts and sources
    Read,
    /// Also add, change and delete
    Write,
    /// Also rebuild, delete in bulk, take uploads back, and manage alerts and sources
    Admin,
}

column_type!(Scope);

pub struct StoredKey {
    pub hash: KeyHash,
    pub name: String,
    pub scope: Scope,
    pub created_at: DateTime<Utc>,
    pub revoked_at: Option<DateTime<Utc>>,
}

from_row!(StoredKey { hash, name, scope, created_at, revoked_at });

/// The revoked ones too.
pub async fn keys(db: &Database) -> Result<Vec<StoredKey>> {
    let query = "SELECT hash, name, scope, created_at, revoked_at FROM api_keys ORDER BY created_at";
    sqlx::query_as(query).fetch_all(db).await
}

/// False if a key in use has that name.
pub async fn add_key(db: &Database, hash: KeyHash, name: &str, scope: Scope) -> Result<bool> {
    let query = "INSERT INTO api_keys (hash, name, scope) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING";
    Ok(sqlx::query(query).bind(hash).bind(name).bind(scope).execute(db).await?.rows_affected() > 0)
}

/// Revokes the key in use that has this hash or this name, and returns its name.
pub async fn revoke_key(db: &Database, hash: KeyHash, name: &str) -> Result<Option<String>> {
    let query = "UPDATE api_keys SET revoked_at = now()
         WHERE revoked_at IS NULL AND (hash = $1 OR name = $2) RETURNING name";
    sqlx::query_scalar(query).bind(hash).bind(name).fetch_optional(db).await
}
