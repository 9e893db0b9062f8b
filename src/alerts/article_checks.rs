//! Watching articles' counts and speeds.

use std::sync::Arc;

use super::Alerts;
use super::sql::{self, Condition, StoredAlert};
use crate::runtime::Result;

impl Alerts {
    pub async fn check_articles(self: Arc<Self>) -> Result<()> {
        for (key, progress) in sql::alerts_due(&self.db, &[Condition::Count, Condition::Speed]).await? {
            if let Some(mut check) = sql::check_alert(&self.db, key).await? {
                check.cross_articles(floor(&check.alert), check.alert.enabled).await?;
                check.commit(Some(progress)).await?;
                self.changes.announce();
            }
        }
        Ok(())
    }
}

/// An article must fall below this before it can fire again. Counts move a little with each refit, and speeds
/// a lot from minute to minute.
pub fn floor(alert: &StoredAlert) -> i64 {
    let share = if alert.condition == Condition::Speed { 0.5 } else { 0.8 };
    (alert.threshold as f64 * share).ceil() as i64
}
