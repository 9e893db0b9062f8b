//! Limiting the open connections, in all and of each client.

use std::collections::HashMap;
use std::net::IpAddr;

use axum::http::HeaderMap;
use tokio::sync::OwnedSemaphorePermit;

use crate::http::access::proxies::Proxies;
use crate::runtime::admission::limit::Limit;
use crate::runtime::{Result, codes};

/// It takes this many clients to use up all connections.
const FEWEST_CLIENTS: usize = 4;

pub struct ConnectionLimit {
    max: usize,
    all: Limit,
    by_client: HashMap<IpAddr, Limit>,
    proxies: Proxies,
}

impl ConnectionLimit {
    pub fn new(max: usize, proxies: Proxies) -> Self {
        Self {
            max,
            all: Limit::new(max, "connections at once", codes::TOO_MANY_CONNECTIONS),
            by_client: HashMap::new(),
            proxies,
        }
    }

    /// A proxy speaks for many clients, so only the limit of all applies to it.
    pub fn admit(&mut self, peer: IpAddr) -> Result<(Option<OwnedSemaphorePermit>, OwnedSemaphorePermit)> {
        if self.by_client.len() > 2 * self.max {
            self.by_client.retain(|_, limit| limit.is_in_use());
        }
        let new = || {
            Limit::new(
                self.max.div_ceil(FEWEST_CLIENTS),
                "connections from one address",
                codes::TOO_MANY_CONNECTIONS,
            )
        };
        let client = (!self.proxies.includes(peer)).then(|| self.proxies.client(peer, &HeaderMap::new()));
        let of_client = client.map(|client| self.by_client.entry(client).or_insert_with(new).take());
        Ok((of_client.transpose()?, self.all.take()?))
    }
}
