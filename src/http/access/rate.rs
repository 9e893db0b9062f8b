//! How many requests one client may make with one key.

use std::net::IpAddr;
use std::num::NonZeroU32;
use std::sync::Arc;

use governor::clock::MonotonicClock;
use governor::middleware::NoOpMiddleware;
use governor::state::{InMemoryState, NotKeyed};
use governor::{Quota, RateLimiter};
use quick_cache::sync::Cache;

use crate::keys::sql::{KeyHash, Scope};
use crate::runtime::{Error, Result, codes};

/// Requests a second. A script that sends one after another stays below the first, and a reader's page below the second.
const SECRET_KEY_RATE: u32 = 5000;

const PUBLIC_KEY_RATE: u32 = 20;

/// A client that has been quiet may send this many seconds' worth at once.
const BURST_SECONDS: NonZeroU32 = NonZeroU32::new(10).unwrap();

const CLIENTS_REMEMBERED: usize = 50_000;

type Limiter = RateLimiter<NotKeyed, InMemoryState, MonotonicClock, NoOpMiddleware<std::time::Instant>>;

pub struct Caller {
    pub key: Option<KeyHash>,
    pub scope: Scope,
}

pub struct Rates {
    secret: Option<u32>,
    public: Option<u32>,
    limiters: Cache<(Option<KeyHash>, Scope, IpAddr), Arc<Limiter>>,
}

impl Default for Rates {
    fn default() -> Self {
        Self::new(None, None)
    }
}

impl Rates {
    /// Requests a second, 0 being no limit. A server without keys has only the limits that are given.
    pub fn new(secret: Option<u32>, public: Option<u32>) -> Self {
        Self { secret, public, limiters: Cache::new(CLIENTS_REMEMBERED) }
    }

    pub fn count(&self, caller: &Caller, client: impl FnOnce() -> IpAddr) -> Result<()> {
        let (given, default) = match caller.scope {
            Scope::Public => (self.public, PUBLIC_KEY_RATE),
            _ => (self.secret, SECRET_KEY_RATE),
        };
        let Some(rate) = given.or(caller.key.map(|_| default)).and_then(NonZeroU32::new) else {
            return Ok(());
        };
        let limiter = self.limiters.get_or_insert_with(&(caller.key, caller.scope, client()), || {
            let quota = Quota::per_second(rate).allow_burst(rate.saturating_mul(BURST_SECONDS));
            Ok::<_, Error>(Arc::new(Limiter::direct_with_clock(quota, MonotonicClock)))
        })?;
        limiter.check().map_err(|_| {
            Error::new(
                codes::RATE_LIMITED,
                format!(
                    "the limit of {rate} requests a second is reached: wait a second, and send more in each"
                ),
            )
        })
    }
}
