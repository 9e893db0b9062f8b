//! Posting the messages that are due: one at a time for each alert, so a slow webhook delays no other.

use std::time::Duration;

use futures_util::FutureExt;
use url::Url;

use crate::fetch::{self, FetchError, Secret};
use crate::service::{Error, Result, Service};
use crate::store::{Attempted, StoredAlert};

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

/// Longer than an attempt can take. After it, another server takes over from one that was killed.
const LEASE: Duration = Duration::from_secs(60);

/// Slack takes one message a second. This is a little less, so that it ends before the next round of sending.
const GAP: Duration = Duration::from_millis(700);

/// However long a webhook asks to be left alone.
const LONGEST_PAUSE: Duration = Duration::from_hours(1);

/// How long stopping waits for an answer, without which a message that has arrived is sent again.
const GRACE: Duration = Duration::from_secs(3);

const STARTED_AT_ONCE: usize = 16;

impl Service {
    pub(super) async fn send_due(&self) -> Result<()> {
        for alert in self.store.lease_alerts(STARTED_AT_ONCE, LEASE).await? {
            let service = self.clone();
            self.tasks.spawn(async move {
                let stopped = service.stopping.cancelled().then(|()| tokio::time::sleep(GRACE));
                tokio::select! {
                    sent = service.send_next(&alert) => if let Err(error) = sent {
                        tracing::warn!(alert = alert.id, %error, "sending an alert failed, and will be tried again");
                    },
                    () = stopped => {}
                }
            });
        }
        Ok(())
    }

    async fn send_next(&self, alert: &StoredAlert) -> Result<()> {
        let Some(delivery) = self.store.due_delivery(alert.key).await? else { return Ok(()) };
        let body = serde_json::to_vec(&self.message(alert, &delivery).await?).map_err(Error::internal)?;
        let secret =
            Secret::parse(&alert.secret).ok_or_else(|| Error::internal("a stored secret is damaged"))?;
        let webhook = Url::parse(&alert.webhook).map_err(Error::internal)?;
        let attempt = match self
            .config
            .fetching
            .fetcher
            .post_signed(&alert.webhook, secret, &delivery.id, body)
            .await
        {
            Ok(()) => Attempted { pause: GAP, ..Default::default() },
            Err(error) => failure(&error, &webhook, delivery.errors.len()),
        };
        if let Some(error) = &attempt.error {
            tracing::warn!(
                alert = alert.id,
                delivery = delivery.id,
                error,
                "a webhook did not take a message"
            );
        }
        Ok(self.store.record_attempt(alert.key, delivery.number, &attempt).await?)
    }
}

fn failure(error: &FetchError, webhook: &Url, earlier_attempts: usize) -> Attempted {
    let is_gone = matches!(error, FetchError::Status { status: 410, .. });
    // The jitter keeps the messages of one outage from all returning at once.
    let wait = RETRIES.get(earlier_attempts).map(|wait| wait.mul_f64(rand::random_range(1.0..1.1)));
    Attempted {
        error: Some(
            error.to_string().replace(webhook.host_str().unwrap_or_default(), &fetch::site_of(webhook)),
        ),
        retry_in: wait.filter(|_| !is_gone),
        pause: error.retry_after().unwrap_or_default().clamp(GAP, LONGEST_PAUSE),
        disables: is_gone,
    }
}
