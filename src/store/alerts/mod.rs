//! Alerts as users define them.

mod checks;
mod deliveries;

use serde::{Deserialize, Serialize};
use sqlx::{AssertSqlSafe, FromRow};
use utoipa::ToSchema;

pub use checks::{AlertCheck, TrendCrossing};
pub use deliveries::{Attempted, StoredDelivery};

use super::{Result, Store};
use crate::records::{ArticleKey, Time};

const ALERTS: &str =
    "SELECT alerts.*, (SELECT id FROM articles WHERE key = alerts.article) AS article_id FROM alerts";

/// What an alert watches.
///
/// - `count`: an article's tweets, linked and related together.
/// - `speed`: those of them that were posted in the last sixty minutes.
/// - `trend`: the authors of a trend of the last day that no article covers.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema, sqlx::Type)]
#[serde(rename_all = "snake_case")]
#[sqlx(type_name = "text", rename_all = "snake_case")]
#[schema(as = AlertCondition)]
pub enum Condition {
    Count,
    Speed,
    Trend,
}

/// It has no `Debug`, so that its secrets cannot reach a log.
#[derive(FromRow)]
pub struct StoredAlert {
    pub key: i64,
    pub id: String,
    pub name: Option<String>,
    pub condition: Condition,
    pub threshold: i64,
    article: Option<i64>,
    pub article_id: Option<String>,
    pub domain: Option<String>,
    pub webhook: String,
    pub secret: String,
    pub enabled: bool,
    pub created_at: Time,
}

pub struct AlertDefinition<'a> {
    pub name: Option<&'a str>,
    pub condition: Condition,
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

impl Store {
    /// The alert exists once the check that this returns is committed.
    pub async fn add_alert(&self, alert: AlertDefinition<'_>) -> Result<AlertCheck> {
        let mut transaction = self.pool.begin().await?;
        let query = "INSERT INTO alerts (name, condition, threshold, article, domain, webhook, secret)
             VALUES ($1, $2, $3, $4, $5, $6, $7)
             RETURNING *, (SELECT id FROM articles WHERE key = $4) AS article_id";
        let query = sqlx::query_as(query).bind(alert.name).bind(alert.condition).bind(alert.threshold);
        let query = query.bind(alert.article.map(|key| key.0)).bind(alert.domain);
        let alert = query.bind(alert.webhook).bind(alert.secret).fetch_one(&mut *transaction).await?;
        Ok(AlertCheck { alert, transaction })
    }

    pub async fn alert(&self, id: &str) -> Result<Option<StoredAlert>> {
        let query = AssertSqlSafe(format!("{ALERTS} WHERE id = $1"));
        Ok(sqlx::query_as(query).bind(id).fetch_optional(&self.pool).await?)
    }

    /// The oldest first.
    pub async fn alerts(&self) -> Result<Vec<StoredAlert>> {
        Ok(sqlx::query_as(AssertSqlSafe(format!("{ALERTS} ORDER BY key"))).fetch_all(&self.pool).await?)
    }

    pub async fn crossing_count(&self, alert: i64) -> Result<i64> {
        let query = sqlx::query_scalar("SELECT count(*) FROM crossings WHERE alert = $1");
        Ok(query.bind(alert).fetch_one(&self.pool).await?)
    }

    /// Messages that wait are tried again at once, as the change may be what they lacked.
    pub async fn change_alert(&self, key: i64, change: &AlertChange) -> Result<()> {
        let query = "WITH changed AS (
                 UPDATE alerts SET name = coalesce($2, name), enabled = coalesce($3, enabled),
                     webhook = coalesce($4, webhook), secret = coalesce($5, secret)
                 WHERE key = $1 RETURNING key)
             UPDATE deliveries SET due_at = now() WHERE alert = (SELECT key FROM changed) AND due_at > now()";
        let query = sqlx::query(query).bind(key).bind(&change.name).bind(change.enabled);
        Ok(query.bind(&change.webhook).bind(&change.secret).execute(&self.pool).await.map(drop)?)
    }

    pub async fn delete_alert(&self, key: i64) -> Result<()> {
        Ok(sqlx::query("DELETE FROM alerts WHERE key = $1").bind(key).execute(&self.pool).await.map(drop)?)
    }
}
