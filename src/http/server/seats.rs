//! Counting the open connections, in all and of each client.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Arc, Mutex, PoisonError};

use axum::http::HeaderMap;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::http::access::Proxies;
use crate::service::{Error, Result, codes};

/// So many clients are needed to take every seat.
const SHARES: usize = 4;

pub(super) struct Seats {
    max: usize,
    free: Arc<Semaphore>,
    proxies: Proxies,
    by_client: Mutex<HashMap<IpAddr, Arc<Semaphore>>>,
}

pub(super) struct Seat {
    _of_all: OwnedSemaphorePermit,
    _of_client: Option<OwnedSemaphorePermit>,
}

impl Seats {
    pub fn new(max: usize, proxies: Proxies) -> Self {
        Self { max, free: Arc::new(Semaphore::new(max)), proxies, by_client: Mutex::default() }
    }

    /// A proxy speaks for many, so it may take any number.
    pub fn take(&self, peer: IpAddr) -> Result<Seat> {
        let of_client = (!self.proxies.includes(peer)).then(|| self.take_share(peer)).transpose()?;
        let of_all = self.free.clone().try_acquire_owned().map_err(|_| full(self.max, "at once"))?;
        Ok(Seat { _of_all: of_all, _of_client: of_client })
    }

    fn take_share(&self, peer: IpAddr) -> Result<OwnedSemaphorePermit> {
        let mut by_client = self.by_client.lock().unwrap_or_else(PoisonError::into_inner);
        if by_client.len() > 2 * self.max {
            by_client.retain(|_, share| Arc::strong_count(share) > 1);
        }
        let (client, limit) = (self.proxies.client(peer, &HeaderMap::new()), self.max.div_ceil(SHARES));
        let share = by_client.entry(client).or_insert_with(|| Arc::new(Semaphore::new(limit)));
        share.clone().try_acquire_owned().map_err(|_| full(limit, "from one address"))
    }
}

fn full(limit: usize, which: &str) -> Error {
    Error::new(
        codes::TOO_MANY_CONNECTIONS,
        format!("the limit of {limit} connections {which} is reached: try again shortly"),
    )
}
