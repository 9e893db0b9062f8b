//! A number of things at once, past which a request is refused.

use std::sync::Arc;

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::runtime::codes::Code;
use crate::runtime::error::{Error, Result};

/// Its clones share its places.
#[derive(Clone)]
pub struct Limit {
    free: Arc<Semaphore>,
    max: usize,
    of_what: &'static str,
    code: Code,
}

impl Limit {
    pub fn new(max: usize, of_what: &'static str, code: Code) -> Self {
        Self { free: Arc::new(Semaphore::new(max)), max, of_what, code }
    }

    /// The place is free again when the permit is dropped.
    pub fn take(&self) -> Result<OwnedSemaphorePermit> {
        let detail = || format!("the limit of {} {} is reached: try again shortly", self.max, self.of_what);
        self.free.clone().try_acquire_owned().map_err(|_| Error::new(self.code, detail()))
    }

    pub fn is_in_use(&self) -> bool {
        self.free.available_permits() < self.max
    }
}
