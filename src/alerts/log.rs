//! The delivery log, and queueing a message by hand.

use std::sync::Arc;

use newsecho_core::records::Time;
use serde::Serialize;
use utoipa::ToSchema;

use super::message::{Crossing, MessageType};
use super::{Alerts, sql};
use crate::http::Page;
use crate::runtime::{Error, Result, codes};

#[derive(Serialize, ToSchema)]
pub struct Delivery {
    /// Its `webhook-id`.
    #[schema(example = "msg_0d3f6c1b8e2a4f57a9c4b7e1d2f08a63")]
    pub id: String,
    #[serde(rename = "type")]
    pub kind: MessageType,
    pub state: DeliveryState,
    #[schema(value_type = String, format = DateTime)]
    pub created_at: Time,
    #[schema(value_type = Option<String>, format = DateTime)]
    pub next_attempt_at: Option<Time>,
    /// The oldest first.
    pub attempts: Vec<Attempt>,
    pub data: Crossing,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum DeliveryState {
    Pending,
    Delivered,
    Failed,
}

#[derive(Serialize, ToSchema)]
pub struct Attempt {
    #[schema(value_type = String, format = DateTime)]
    pub at: Time,
    /// Null for a success.
    #[schema(example = "the site answered with status 503")]
    pub error: Option<String>,
}

impl Alerts {
    pub async fn deliveries(
        self: Arc<Self>,
        alert: String,
        after: Option<i64>,
        limit: usize,
    ) -> Result<Page<Delivery, i64>> {
        let (alert, mut page) = (self.stored_alert(&alert).await?, Vec::new());
        for stored in sql::deliveries(&self.db, alert.key, after, limit).await? {
            let attempts = stored.attempted_at.iter().zip(&stored.errors);
            let delivery = Delivery {
                kind: MessageType::of(&alert, &stored),
                state: match (stored.due_at, stored.errors.last()) {
                    (Some(_), _) => DeliveryState::Pending,
                    (None, Some(None)) => DeliveryState::Delivered,
                    (None, _) => DeliveryState::Failed,
                },
                created_at: stored.created_at,
                next_attempt_at: stored.due_at,
                attempts: attempts.map(|(&at, error)| Attempt { at, error: error.clone() }).collect(),
                data: self.crossing(&alert, &stored).await?,
                id: stored.id,
            };
            page.push((delivery, stored.number));
        }
        Ok(page)
    }

    pub async fn test_alert(&self, alert: &str) -> Result<()> {
        sql::queue_test(&self.db, self.stored_alert(alert).await?.key).await?;
        self.changes.announce();
        Ok(())
    }

    pub async fn retry_delivery(&self, alert: &str, delivery: &str) -> Result<()> {
        let is_queued = sql::queue_again(&self.db, self.stored_alert(alert).await?.key, delivery).await?;
        self.changes.announce();
        let detail =
            || format!("the alert has no message `{delivery}`: GET /alerts/{alert}/deliveries lists them");
        if is_queued { Ok(()) } else { Err(Error::new(codes::UNKNOWN_DELIVERY, detail())) }
    }
}
