//! The background work of alerts, and watching articles' counts and speeds.

use std::time::{Duration, Instant};

use crate::service::{Result, Service};
use crate::store::{Condition, StoredAlert};

const LOOK_EVERY: Duration = Duration::from_secs(1);

/// After a round of checks, this many times its length passes before the next, so that they cannot crowd out
/// matching.
const REST: u32 = 10;
const LONGEST_REST: Duration = Duration::from_mins(5);

impl Service {
    pub(in crate::service) fn start_alerts(&self) {
        self.repeat_work("checking alerts", Duration::ZERO, |service| rested(service.check_articles()));
        self.repeat_work("checking trend alerts", Duration::ZERO, |service| rested(service.check_trends()));
        self.repeat_work("sending alerts", Duration::ZERO, |service| async move {
            service.send_due().await?;
            tokio::time::sleep(LOOK_EVERY).await;
            Ok(true)
        });
    }

    async fn check_articles(self) -> Result<()> {
        for (key, progress) in self.store.alerts_due(&[Condition::Count, Condition::Speed]).await? {
            if let Some(mut check) = self.store.check_alert(key).await? {
                check.cross_articles(floor(&check.alert), check.alert.enabled).await?;
                check.commit(Some(progress)).await?;
            }
        }
        Ok(())
    }
}

/// An article must fall below this before it can fire again. Counts move a little with each refit, and speeds
/// a lot from minute to minute.
pub(super) fn floor(alert: &StoredAlert) -> i64 {
    let share = if alert.condition == Condition::Speed { 0.5 } else { 0.8 };
    (alert.threshold as f64 * share).ceil() as i64
}

async fn rested(round: impl Future<Output = Result<()>>) -> Result<bool> {
    let started = Instant::now();
    round.await?;
    tokio::time::sleep((started.elapsed() * REST).clamp(LOOK_EVERY, LONGEST_REST)).await;
    Ok(true)
}
