//! Standing down for a newer release. Two releases would otherwise keep refitting each other's models.

use std::time::Duration;

use super::{Result, Service, fits};
use crate::classify;

const LOOK_EVERY: Duration = Duration::from_secs(3);

/// A release that has not been seen for this long has stopped, and an older one takes the work back.
const ABSENCE: Duration = Duration::from_secs(30);

/// The formats tell apart builds that have one version, so that exactly one of them works.
fn rank() -> Vec<i64> {
    let version = env!("CARGO_PKG_VERSION").split(['.', '-']).take(3).filter_map(|part| part.parse().ok());
    version.chain([fits::STORED_FORMAT, classify::STORED_FORMAT]).collect()
}

impl Service {
    /// Call it before serving. Background work waits for it.
    pub async fn follow_releases(&self) -> Result<()> {
        self.look_at_releases().await?;
        self.repeat("looking for newer releases", Duration::ZERO, |service| async move {
            tokio::time::sleep(LOOK_EVERY).await;
            service.look_at_releases().await.map(|()| true)
        });
        Ok(())
    }

    async fn look_at_releases(&self) -> Result<()> {
        let is_newest = !self.store.is_superseded(&rank(), self.config.works, ABSENCE).await?;
        if is_newest && !*self.is_newest.borrow() {
            let mut catalog = self.store.catalog().await?;
            catalog.recount_other_formats(fits::STORED_FORMAT).await?;
            self.publish(catalog).await?;
        }
        self.is_newest.send_replace(is_newest);
        Ok(())
    }
}
