//! Whether this server should be sent requests. One that is alive may still keep them waiting, or refuse them.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use serde::Serialize;
use strum::{EnumMessage, VariantArray};
use utoipa::ToSchema;

use super::upkeep::FOLLOW_EVERY;
use super::{Error, Result, Service, codes, locked};

/// Only a write shows whether an outside database has room, and a server that is not ready may get none.
const DISK_FULL_FOR: Duration = Duration::from_secs(60);

/// Why a server is not ready.
///
/// - `index_loading`: it is reading the stored tweets, and most replies wait for that.
/// - `disk_full`: uploads are refused.
/// - `superseded`: a newer release shares the database, so this one does no background work.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema, EnumMessage, VariantArray, strum::Display,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Obstacle {
    #[strum(message = "the index of the stored tweets is loading")]
    IndexLoading,
    #[strum(message = "the database's disk is full, so uploads are refused")]
    DiskFull,
    #[strum(message = "a newer release shares the database, so this one stands down")]
    Superseded,
}

#[derive(Default)]
pub(super) struct Readiness {
    /// When the database last refused a write for lack of room.
    disk_full_at: Mutex<Option<Instant>>,
    logged: Mutex<Option<Vec<Obstacle>>>,
}

impl Readiness {
    pub fn note_write(&self) {
        *locked(&self.disk_full_at) = None;
    }
}

fn described(obstacles: &[Obstacle]) -> String {
    Vec::from_iter(obstacles.iter().filter_map(Obstacle::get_message)).join("; ")
}

impl Service {
    pub async fn check_ready(&self) -> Result<()> {
        self.health().await?;
        match self.obstacles().as_slice() {
            [] => Ok(()),
            obstacles => Err(Error::new(codes::NOT_READY, described(obstacles))),
        }
    }

    pub fn obstacles(&self) -> Vec<Obstacle> {
        let is_present = |obstacle: &Obstacle| match obstacle {
            Obstacle::IndexLoading => self.index.is_loading(),
            Obstacle::DiskFull => {
                let refused_at = *locked(&self.readiness.disk_full_at);
                self.is_below_reserve() || refused_at.is_some_and(|at| at.elapsed() < DISK_FULL_FOR)
            }
            Obstacle::Superseded => !*self.is_newest.borrow(),
        };
        Obstacle::VARIANTS.iter().copied().filter(is_present).collect()
    }

    /// After a write was refused for lack of room.
    pub fn note_disk_full(&self) {
        // The reserve is measured, so its state ends as soon as there is room.
        if !self.is_below_reserve() {
            *locked(&self.readiness.disk_full_at) = Some(Instant::now());
        }
    }

    fn is_below_reserve(&self) -> bool {
        self.config.disk_reserve.as_ref().is_some_and(|reserve| reserve.check().is_err())
    }

    /// Logs the state now, and each change of it from now on.
    pub fn log_readiness(&self) {
        self.repeat("logging readiness", FOLLOW_EVERY, |service| async move {
            let now = service.obstacles();
            if locked(&service.readiness.logged).replace(now.clone()).as_ref() != Some(&now) {
                match now.as_slice() {
                    [] => tracing::info!("ready"),
                    [Obstacle::IndexLoading] => tracing::info!("not ready: {}", described(&now)),
                    _ => tracing::warn!("not ready: {}", described(&now)),
                }
            }
            Ok(false)
        });
    }
}
