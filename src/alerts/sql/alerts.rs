//! Alerts as users define them.

use newsecho_core::records::{ArticleKey, Time};
use serde::{Deserialize, Serialize};
use sqlx::{AssertSqlSafe, Result};
use utoipa::ToSchema;

use crate::runtime::{Database, column_type, from_row};

pub const ALERTS: &str =
    "SELECT alerts.*, (SELECT id FROM articles WHERE key = alerts.article) AS article_id FROM alerts";

/// What an alert watches.
///
/// - `count`: an article's tweets, linked and related together.
/// - `speed`: those of them that were posted in the last sixty minutes.
/// - `trend`: the authors of a trend of the last day that no article covers.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema, strum::Display, strum::EnumString,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[schema(as = AlertCondition)]
pub enum Condition {
    Count,
    Speed,
    Trend,
}

column_type!(Condition);

/// Whose tweets a `count` or a `speed` is of. A story's are those of all its articles, of any kind, each once.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    ToSchema,
    strum::Display,
    strum::EnumString,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[schema(as = AlertWatch)]
pub enum Watch {
    #[default]
    Articles,
    Stories,
}

column_type!(Watch);

/// It has no `Debug`, so that its secrets cannot reach a log.
pub struct StoredAlert {
    pub key: i64,
    pub id: String,
    pub name: Option<String>,
    pub condition: Condition,
    pub watch: Watch,
    pub threshold: i64,
    pub article: Option<i64>,
    pub article_id: Option<String>,
    pub domain: Option<String>,
    pub webhook: String,
    pub secret: String,
    pub enabled: bool,
    pub created_at: Time,
}

from_row!(StoredAlert {
    key,
    id,
    name,
    condition,
    watch,
    threshold,
    article,
    article_id,
    domain,
    webhook,
    secret,
    enabled,
    created_at
});

pub struct AlertDefinition<'a> {
    pub name: Option<&'a str>,
    pub condition: Condition,
    pub watch: Watch,
    pub threshold: i64,
    pub article: Option<ArticleKey>,
    pub domain: Option<&'a str>,
    pub webhook: &'a str,
    pub secret: &'a str,
}

/// A field that is left out keeps its value.
#[derive(Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct AlertChange {
    pub name: Option<String>,
    /// While it is false, nothing is sent and crossings are not announced.
    #[schema(example = false)]
    pub enabled: Option<bool>,
    pub webhook: Option<String>,
    pub secret: Option<String>,
}

pub async fn alert(db: &Database, id: &str) -> Result<Option<StoredAlert>> {
    let query = AssertSqlSafe(format!("{ALERTS} WHERE id = $1"));
    sqlx::query_as(query).bind(id).fetch_optional(db).await
}

/// The oldest first.
pub async fn alerts(db: &Database) -> Result<Vec<StoredAlert>> {
    sqlx::query_as(AssertSqlSafe(format!("{ALERTS} ORDER BY key"))).fetch_all(db).await
}

pub async fn crossing_count(db: &Database, alert: i64) -> Result<i64> {
    let query = sqlx::query_scalar("SELECT count(*) FROM crossings WHERE alert = $1");
    query.bind(alert).fetch_one(db).await
}

/// Messages that wait are tried again at once, as the change may be what they lacked.
pub async fn change_alert(db: &Database, key: i64, change: &AlertChange) -> Result<()> {
    let query = "WITH changed AS (
             UPDATE alerts SET name = coalesce($2, name), enabled = coalesce($3, enabled),
                 webhook = coalesce($4, webhook), secret = coalesce($5, secret)
             WHERE key = $1 RETURNING key)
         UPDATE jobs SET due_at = now() WHERE lane = 'alert ' || (SELECT key FROM changed) AND due_at > now()";
    let query = sqlx::query(query).bind(key).bind(&change.name).bind(change.enabled);
    query.bind(&change.webhook).bind(&change.secret).execute(db).await.map(drop)
}

pub async fn delete_alert(db: &Database, key: i64) -> Result<()> {
    sqlx::query("DELETE FROM alerts WHERE key = $1").bind(key).execute(db).await.map(drop)
}
