//! Running a request's computation off the async threads, a few at a time.

use std::sync::Arc;

use tokio::sync::Semaphore;

use super::{Error, Result, Service, codes};

/// Requests that may be computing or waiting to. More would only wait longer than a client does.
const MAX_ADMITTED: usize = 256;

pub(super) struct Heavy {
    running: Arc<Semaphore>,
    admitted: Semaphore,
}

impl Default for Heavy {
    fn default() -> Self {
        Self { running: Arc::new(Semaphore::new(2 * cores())), admitted: Semaphore::new(MAX_ADMITTED) }
    }
}

pub(super) fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

impl Service {
    pub(super) async fn compute<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Result<T> {
        let busy = || {
            Error::new(
                codes::BUSY,
                format!("the limit of {MAX_ADMITTED} heavy requests at once is reached: try again shortly"),
            )
        };
        let _admitted = self.heavy.admitted.try_acquire().map_err(|_| busy())?;
        // The work keeps its turn even if the client hangs up, as it cannot be interrupted.
        let turn = self.heavy.running.clone().acquire_owned().await.map_err(Error::internal)?;
        Ok(tokio::task::spawn_blocking(move || (work(), turn).0).await?)
    }
}
