//! Keeps requests out of the operator's own network.

use std::net::{IpAddr, SocketAddr};

use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use url::{Host, Url};

use super::address::is_public;
use super::error::FetchError;
use crate::runtime::error::Result;

/// No public host ends in these (RFC 2606), so examples and tests cause no lookup.
const NEVER_REGISTERED: [&str; 3] = [".example", ".invalid", ".test"];

/// Names with these endings, and those with no dot, are found only within a network.
const INTERNAL: [&str; 6] = [".localhost", ".local", ".internal", ".arpa", ".lan", ".corp"];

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

    /// A proxy resolves the name again. Behind one, public names often do not resolve here, so those pass unless they look internal.
    pub async fn check_for_proxy(&self, name: &str) -> Result<(), FetchError> {
        let name = name.trim_end_matches('.');
        if !name.contains('.') || INTERNAL.iter().any(|ending| name.ends_with(ending)) {
            return Err(FetchError::Private(name.to_owned()));
        }
        match self.addresses(name).await {
            Err(FetchError::UnknownHost(_)) => Ok(()),
            checked => checked.map(drop),
        }
    }

    async fn addresses(&self, host: &str) -> Result<Vec<SocketAddr>, FetchError> {
        let unknown = || FetchError::UnknownHost(host.to_owned());
        if NEVER_REGISTERED.iter().any(|ending| host.ends_with(ending)) && !self.has(host) {
            return Err(unknown());
        }
        let addresses = Vec::from_iter(tokio::net::lookup_host((host, 0)).await.map_err(|_| unknown())?);
        addresses.iter().try_for_each(|address| self.check_address(host, address.ip()))?;
        Ok(addresses)
    }

    fn check_address(&self, host: &str, address: IpAddr) -> Result<(), FetchError> {
        if self.has(host) || is_public(address) { Ok(()) } else { Err(FetchError::Private(host.to_owned())) }
    }

    pub fn has(&self, host: &str) -> bool {
        self.0.iter().any(|allowed| allowed == "*" || allowed.eq_ignore_ascii_case(host))
    }
}

/// The client connects to the very addresses that were checked, so a name cannot change its answer in between.
impl Resolve for AllowedHosts {
    fn resolve(&self, name: Name) -> Resolving {
        let allowed = self.clone();
        Box::pin(async move { Ok(Box::new(allowed.addresses(name.as_str()).await?.into_iter()) as Addrs) })
    }
}
