//! Posting the messages that are due: one at a time for each alert, so a slow webhook delays no other.

use std::sync::Arc;
use std::time::Duration;

use url::Url;

use super::webhook::{Secret, post_signed, site_of};
use super::{Alerts, sql};
use crate::runtime::outbound::error::FetchError;
use crate::runtime::{Error, Job, Outcome, Result};

/// The schedule that Standard Webhooks suggests, which ends after three days.
const RETRIES: [Duration; 9] = [
    Duration::from_secs(5),
    Duration::from_mins(5),
    Duration::from_mins(30),
    Duration::from_hours(2),
    Duration::from_hours(5),
    Duration::from_hours(10),
    Duration::from_hours(14),
    Duration::from_hours(20),
    Duration::from_hours(24),
];

/// The messages of a paused alert look this often whether it has been resumed. Resuming it also wakes them.
const WHILE_PAUSED: Duration = Duration::from_mins(1);

/// However long a webhook asks to be left alone.
const LONGEST_PAUSE: Duration = Duration::from_hours(1);

impl Alerts {
    pub async fn send(self: Arc<Self>, job: Arc<Job>) -> Result<Outcome> {
        let Some((alert, delivery)) = sql::queued_delivery(&self.db, &job).await? else {
            return Ok(Outcome::default());
        };
        if !alert.enabled {
            return Ok(Outcome { again_in: Some(WHILE_PAUSED), ..Outcome::default() });
        }
        let body = serde_json::to_vec(&self.message(&alert, &delivery).await?).map_err(Error::internal)?;
        let secret =
            Secret::parse(&alert.secret).ok_or_else(|| Error::internal("a stored secret is damaged"))?;
        let webhook = Url::parse(&alert.webhook).map_err(Error::internal)?;
        let Err(failure) = post_signed(&self.fetcher, &alert.webhook, secret, &delivery.id, body).await
        else {
            sql::record_attempt(&self.db, alert.key, delivery.number, None, false).await?;
            return Ok(Outcome::default());
        };
        let error = failure.to_string().replace(webhook.host_str().unwrap_or_default(), &site_of(&webhook));
        tracing::warn!(alert = alert.id, delivery = delivery.id, error, "a webhook did not take a message");
        let is_gone = matches!(failure, FetchError::Status { status: 410, .. });
        sql::record_attempt(&self.db, alert.key, delivery.number, Some(&error), is_gone).await?;
        // The jitter keeps the messages of one outage from all returning at once.
        let wait = RETRIES.get(delivery.errors.len()).map(|wait| wait.mul_f64(rand::random_range(1.0..1.1)));
        let pause = failure.retry_after().unwrap_or_default().min(LONGEST_PAUSE);
        Ok(Outcome { error: None, again_in: wait.filter(|_| !is_gone), pause })
    }
}
