//! The sources as users see and change them.

use std::time::Duration;

use newsecho_core::records::Time;
use serde::Serialize;
use sqlx::types::Json;
use sqlx::{PgConnection, Result, Row};
use utoipa::ToSchema;

use super::gaps::Gap;
use crate::runtime::database::failure::is_duplicate;
use crate::runtime::{Database, JobKind, NewJob, add_jobs, column_type, from_row};
use crate::sources::definition::Kind;

pub const MAX_SOURCES: usize = 100;

/// A source's job runs for as long as the source is enabled and unchanged.
pub const SOURCE_JOB: JobKind = JobKind {
    name: "source",
    lanes_at_once: MAX_SOURCES,
    jobs_per_turn: 1,
    pause: Duration::ZERO,
    lease: Duration::from_secs(15),
    grace: Duration::ZERO,
};

/// It has no `Debug`, since it holds the token.
pub struct Settings {
    pub kind: Kind,
    pub url: String,
    pub api_url: Option<String>,
    pub hashtags: Vec<String>,
    pub token: Option<String>,
    pub monthly_posts: Option<i64>,
}

from_row!(Settings { kind, url, api_url, hashtags, token, monthly_posts });

#[derive(Debug, Clone, Copy, Serialize, ToSchema, strum::Display, strum::EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum SourceState {
    /// No server holds it, or that one has had no answer yet.
    Starting,
    Live,
    /// `last_error` says why.
    Retrying,
    /// Until the next month, or a greater `monthly_posts`.
    BudgetSpent,
    Paused,
}

column_type!(SourceState);

#[derive(Serialize, ToSchema)]
pub struct Source {
    #[schema(example = "1")]
    pub id: String,
    pub kind: Kind,
    pub url: String,
    pub api_url: Option<String>,
    pub hashtags: Vec<String>,
    pub has_token: bool,
    pub enabled: bool,
    pub state: SourceState,
    /// All that it has brought, those that were stored already too.
    pub posts: i64,
    /// Events that could not be read or stored.
    pub skipped: i64,
    /// Over about the last minute.
    pub posts_per_minute: f64,
    /// How long ago it had all that there was.
    pub lag_seconds: Option<f64>,
    /// It stays after the source has recovered.
    pub last_error: Option<String>,
    #[schema(value_type = Option<String>, format = DateTime)]
    pub last_error_at: Option<Time>,
    /// The latest twenty.
    pub gaps: Vec<Gap>,
    pub monthly_posts: Option<i64>,
    /// Of that budget.
    pub posts_this_month: Option<i64>,
}

from_row!(Source {
    id = |row| row.try_get::<i64, _>("id").map(|id| id.to_string()), kind, url, api_url, hashtags, has_token, enabled, state,
    posts, skipped, posts_per_minute, lag_seconds, last_error, last_error_at, monthly_posts, posts_this_month,
    gaps = |row| row.try_get::<Json<_>, _>("gaps").map(|gaps| gaps.0)
});

/// What is left of `recent_posts` now. `exp` fails where it would underflow.
pub const RECENT_POSTS: &str = "recent_posts * exp(greatest(date_part('epoch', saved_at - now()) / 60, -50))";

pub const THIS_MONTH: &str = "date_trunc('month', now() AT TIME ZONE 'UTC')::date";

/// All of them, or the one with a key.
pub async fn sources(db: &Database, key: Option<i64>) -> Result<Vec<Source>> {
    let query = format!(
        "SELECT id, kind, url, api_url, hashtags, token IS NOT NULL AS has_token, enabled, posts, skipped, last_error, last_error_at,
             monthly_posts, posts_this_month, round({RECENT_POSTS}) AS posts_per_minute,
             CASE WHEN read_through > now() THEN 0 ELSE date_part('epoch', now() - read_through) END AS lag_seconds,
             CASE WHEN NOT enabled THEN 'paused'
                 WHEN (held_at > now() - $2 * interval '1 second') IS NOT TRUE THEN 'starting'
                 WHEN is_failing THEN 'retrying'
                 WHEN posts_this_month + 10 > monthly_posts THEN 'budget_spent'
                 WHEN read_through IS NULL THEN 'starting' ELSE 'live' END AS state,
             (SELECT coalesce(json_agg(latest), '[]') FROM (
                 SELECT platform, since AS from, until AS to FROM gaps WHERE source = id ORDER BY since DESC LIMIT 20) AS latest) AS gaps
         FROM sources, LATERAL (SELECT CASE WHEN budget_month = {THIS_MONTH} THEN budget_used WHEN kind = 'x' THEN 0 END) AS used (posts_this_month)
         WHERE id = coalesce($1, id) ORDER BY id"
    );
    sqlx::query_as(sqlx::AssertSqlSafe(query))
        .bind(key)
        .bind(SOURCE_JOB.lease.as_secs_f64())
        .fetch_all(db)
        .await
}

pub async fn settings(db: &Database, key: i64) -> Result<Option<Settings>> {
    sqlx::query_as("SELECT * FROM sources WHERE id = $1").bind(key).fetch_optional(db).await
}

/// Its key, and whether it is new. `None` if there is no room for it.
pub async fn add_source(db: &Database, settings: &Settings) -> Result<Option<(i64, bool)>> {
    let mut transaction =
        db.begin_with("BEGIN; SELECT pg_advisory_xact_lock('sources'::regclass::bigint)").await?;
    // No source reaches further back than a week.
    let query = "WITH known AS (SELECT id, false FROM sources WHERE (kind, url, hashtags) = ($1, $2, $3)),
             added AS (
                 INSERT INTO sources (kind, url, hashtags, api_url, token, monthly_posts)
                 SELECT $1, $2, $3, $4, $5, $6 WHERE NOT EXISTS (SELECT FROM known) AND (SELECT count(*) FROM sources) < $7
                 RETURNING id, true),
             noted AS (UPDATE tweet_head SET dropped_through = now() - interval '8 days' WHERE dropped_through IS NULL)
         SELECT * FROM known UNION ALL SELECT * FROM added";
    let query = sqlx::query_as(query).bind(settings.kind).bind(&settings.url).bind(&settings.hashtags);
    let query = query.bind(&settings.api_url).bind(&settings.token).bind(settings.monthly_posts);
    let found = query.bind(MAX_SOURCES as i64).fetch_optional(&mut *transaction).await?;
    if let Some((key, true)) = found {
        queue(&mut transaction, key).await?;
    }
    transaction.commit().await.map(|()| found)
}

/// False if it would be the same as another. At a new address, only the times in its cursors still hold.
pub async fn change_source(
    db: &Database,
    key: i64,
    settings: &Settings,
    enabled: Option<bool>,
) -> Result<bool> {
    let mut transaction = db.begin().await?;
    let query = "WITH renumbered AS (DELETE FROM statuses USING sources WHERE source = $1 AND id = $1 AND url <> $2)
        UPDATE sources SET url = $2, hashtags = $3, api_url = $4, token = $5, monthly_posts = $6, enabled = coalesce($7, enabled),
            revision = revision + 1, is_failing = false,
            cursors = CASE WHEN url = $2 THEN cursors WHEN kind = 'bluesky' THEN cursors #- '{jetstream,seq}' ELSE '{}' END
        WHERE id = $1";
    let query =
        sqlx::query(query).bind(key).bind(&settings.url).bind(&settings.hashtags).bind(&settings.api_url);
    match query
        .bind(&settings.token)
        .bind(settings.monthly_posts)
        .bind(enabled)
        .execute(&mut *transaction)
        .await
    {
        Err(error) if is_duplicate(&error) => return Ok(false),
        changed => changed?,
    };
    queue(&mut transaction, key).await?;
    transaction.commit().await.map(|()| true)
}

/// Its job ends when it finds it gone.
pub async fn delete_source(db: &Database, key: i64) -> Result<bool> {
    Ok(sqlx::query("DELETE FROM sources WHERE id = $1").bind(key).execute(db).await?.rows_affected() > 0)
}

async fn queue(connection: &mut PgConnection, key: i64) -> Result<()> {
    add_jobs(connection, &SOURCE_JOB, vec![NewJob { key, lane: format!("source {key}"), argument: "" }], true)
        .await
}
