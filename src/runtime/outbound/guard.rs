//! Keeps requests out of the operator's own network.

use std::net::{IpAddr, SocketAddr};

use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use url::{Host, Url};

use super::address::is_public;
use super::error::FetchError;
use crate::runtime::error::Result;

/// No public host ends in these (RFC 2606), so examples and tests cause no lookup.
const NEVER_REGISTERED: [&str; 3] = [".example", ".invalid", ".test"];

/// The hosts that may be reached although their address is not public. `*` stands for all.
#[derive(Debug, Clone, Default)]
pub struct AllowedHosts(pub Vec<String>);

impl AllowedHosts {
    /// Checks all that can be known before resolving. An IP address is never resolved.
    pub fn check(&self, url: &Url) -> Result<(), FetchError> {
        match url.host().filter(|_| matches!(url.scheme(), "http" | "https")) {
            Some(Host::Domain(_)) => Ok(()),
            Some(Host::Ipv4(address)) => self.check_address(&address.to_string(), address.into()),
            Some(Host::Ipv6(address)) => self.check_address(&address.to_string(), address.into()),
            None => Err(FetchError::NotHttp),
        }
    }

    fn check_address(&self, host: &str, address: IpAddr) -> Result<(), FetchError> {
        if self.has(host) || is_public(address) { Ok(()) } else { Err(FetchError::Private(host.to_owned())) }
    }

    fn has(&self, host: &str) -> bool {
        self.0.iter().any(|allowed| allowed == "*" || allowed.eq_ignore_ascii_case(host))
    }
}

/// The client connects to the very addresses that were checked, so a name cannot change its answer in between.
impl Resolve for AllowedHosts {
    fn resolve(&self, name: Name) -> Resolving {
        let allowed = self.clone();
        Box::pin(async move {
            let host = name.as_str();
            if NEVER_REGISTERED.iter().any(|ending| host.ends_with(ending)) && !allowed.has(host) {
                return Err(FetchError::UnknownHost(host.to_owned()).into());
            }
            let found = tokio::net::lookup_host((host, 0))
                .await
                .map_err(|_| FetchError::UnknownHost(host.to_owned()))?;
            let addresses: Vec<SocketAddr> = found.collect();
            addresses.iter().try_for_each(|address| allowed.check_address(host, address.ip()))?;
            Ok(Box::new(addresses.into_iter()) as Addrs)
        })
    }
}
