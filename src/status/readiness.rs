//! Whether this server should be sent requests. One that is alive may still keep them waiting, or refuse them.

use std::sync::Arc;
use std::time::Duration;

use strum::{EnumMessage, VariantArray};

use super::Monitor;
use super::obstacle::Obstacle;
use crate::runtime::database::failure::was_disk_full_lately;
use crate::runtime::{Again, Error, Result, codes, locked};

fn described(obstacles: &[Obstacle]) -> String {
    Vec::from_iter(obstacles.iter().filter_map(Obstacle::get_message)).join("; ")
}

impl Monitor {
    pub async fn check_ready(&self) -> Result<()> {
        self.health().await?;
        match self.obstacles().as_slice() {
            [] => Ok(()),
            obstacles => Err(Error::new(codes::NOT_READY, described(obstacles))),
        }
    }

    pub fn obstacles(&self) -> Vec<Obstacle> {
        let is_present = |obstacle: &Obstacle| match obstacle {
            Obstacle::IndexLoading => self.tweets.index.is_loading(),
            Obstacle::DiskFull => {
                was_disk_full_lately()
                    || self.admission.disk_reserve.as_ref().is_some_and(|reserve| reserve.check().is_err())
            }
            Obstacle::Superseded => !*self.tasks.may_work.borrow(),
        };
        Obstacle::VARIANTS.iter().copied().filter(is_present).collect()
    }

    /// Logs the state now, and each change of it from now on.
    pub fn log_readiness(self: &Arc<Self>) {
        self.tasks.follow(
            "logging readiness",
            self,
            |_| (),
            |monitor| async move {
                let now = monitor.obstacles();
                if locked(&monitor.logged).replace(now.clone()).as_ref() != Some(&now) {
                    match now.as_slice() {
                        [] => tracing::info!("ready"),
                        [Obstacle::IndexLoading] => tracing::info!("not ready: {}", described(&now)),
                        _ => tracing::warn!("not ready: {}", described(&now)),
                    }
                }
                Ok(Again::Within(Duration::from_millis(200)))
            },
        );
    }
}
