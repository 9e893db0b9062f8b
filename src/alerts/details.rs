//! Reading and deleting alerts.

use newsecho_core::records::Time;
use serde::Serialize;
use url::Url;
use utoipa::ToSchema;

use super::Alerts;
use super::sql::{self, Condition, StoredAlert, Watch};
use super::webhook::site_of;
use crate::runtime::{Error, Result, codes};

#[derive(Serialize, ToSchema)]
pub struct Alert {
    #[schema(example = "alert_5f0c1d2e9a7b3c44")]
    pub id: String,
    pub name: Option<String>,
    pub condition: Condition,
    pub watch: Watch,
    pub threshold: i64,
    pub article: Option<String>,
    pub domain: Option<String>,
    /// The rest of the webhook's address is a secret, and is never shown.
    #[schema(example = "slack.com")]
    pub webhook_site: String,
    /// The key of the signatures. Only the reply that creates the alert has it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub secret: Option<String>,
    /// A webhook that answers 410 turns this off.
    pub enabled: bool,
    /// The articles that are past the threshold, and must fall back before they fire. Null for trends.
    pub articles_above: Option<i64>,
    #[schema(value_type = String, format = DateTime)]
    pub created_at: Time,
}

impl Alerts {
    pub async fn alert(&self, id: &str) -> Result<Alert> {
        self.describe_alert(self.stored_alert(id).await?).await
    }

    pub async fn alerts(&self) -> Result<Vec<Alert>> {
        let mut alerts = Vec::new();
        for alert in sql::alerts(&self.db).await? {
            alerts.push(self.describe_alert(alert).await?);
        }
        Ok(alerts)
    }

    pub async fn delete_alert(&self, id: &str) -> Result<()> {
        Ok(sql::delete_alert(&self.db, self.stored_alert(id).await?.key).await?)
    }

    pub async fn stored_alert(&self, id: &str) -> Result<StoredAlert> {
        let unknown =
            || Error::new(codes::UNKNOWN_ALERT, format!("there is no alert `{id}`: GET /alerts lists them"));
        sql::alert(&self.db, id).await?.ok_or_else(unknown)
    }

    pub async fn describe_alert(&self, alert: StoredAlert) -> Result<Alert> {
        let crossings = sql::crossing_count(&self.db, alert.key).await?;
        Ok(Alert {
            webhook_site: site_of(&Url::parse(&alert.webhook).map_err(Error::internal)?),
            secret: None,
            articles_above: (alert.condition != Condition::Trend).then_some(crossings),
            id: alert.id,
            name: alert.name,
            condition: alert.condition,
            watch: alert.watch,
            threshold: alert.threshold,
            article: alert.article_id,
            domain: alert.domain,
            enabled: alert.enabled,
            created_at: alert.created_at,
        })
    }
}
