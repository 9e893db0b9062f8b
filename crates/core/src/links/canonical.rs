//! The one spelling of an address.

use std::fmt;

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};
use url::Url;
use xxhash_rust::xxh3::xxh3_64;

use super::{host, path, query, wrappers};

/// What browsers and servers commonly accept.
pub const MAX_URL_BYTES: usize = 8192;

const SCHEME: &str = "https://";
const HTTPS_PORT: u16 = 443;

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error(
    "expected an http or https address of at most {MAX_URL_BYTES} bytes, such as https://news.example/story"
)]
pub struct InvalidUrl;

/// The hash of a canonical address, by which the index and the database know it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable, Serialize, Deserialize)]
#[repr(transparent)]
pub struct LinkKey(pub u64);

impl LinkKey {
    /// `None` if that is no address.
    pub fn of(address: &str) -> Option<Self> {
        CanonicalUrl::parse(address).ok().map(|url| url.key())
    }
}

/// An address without what varies between its spellings. It identifies a page, and may not open it.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CanonicalUrl(String);

impl CanonicalUrl {
    pub fn parse(address: &str) -> Result<Self, InvalidUrl> {
        let url = unwrapped(address).ok_or(InvalidUrl)?;
        let host =
            url.host_str().map(host::canonical).filter(|host| host::is_valid(host)).ok_or(InvalidUrl)?;
        let mut spelling = String::with_capacity(url.as_str().len() + 1);
        spelling.push_str(SCHEME);
        spelling.push_str(&host);
        if let Some(port) = url.port().filter(|&port| port != HTTPS_PORT) {
            spelling.push_str(&format!(":{port}"));
        }
        spelling.push_str(&path::canonical(url.path()));
        query::append_canonical(&url, &host, &mut spelling);
        // Single-page sites keep the story's name in the fragment.
        if let Some(route) = url.fragment().filter(|route| route.len() > 1 && route.starts_with(['!', '/'])) {
            spelling.push('#');
            spelling.push_str(route);
        }
        Ok(Self(spelling))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The outlet: the host without `www.` and the like.
    pub fn domain(&self) -> &str {
        host::domain_of(&self.0)
    }

    pub fn key(&self) -> LinkKey {
        LinkKey(xxh3_64(self.0.as_bytes()))
    }
}

impl fmt::Display for CanonicalUrl {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// The address as its site serves it, with its own scheme, host and path, but with no wrapper and no tracking.
pub fn as_served(address: &str) -> Option<String> {
    let mut url = unwrapped(address)?;
    let host = host::canonical(url.host_str()?);
    let is_own = |pair: &&str| {
        let (name, value) = pair.split_once('=').unwrap_or((pair, ""));
        !pair.is_empty() && !query::is_tracking(name, value, &host)
    };
    let query = Vec::from_iter(url.query().unwrap_or_default().split('&').filter(is_own)).join("&");
    url.set_query(Some(query.as_str()).filter(|query| !query.is_empty()));
    Some(url.into())
}

fn unwrapped(address: &str) -> Option<Url> {
    std::iter::successors(web_address(address), |url| web_address(&wrappers::unwrap(url)?)).last()
}

fn web_address(address: &str) -> Option<Url> {
    let address = address.trim();
    if address.len() > MAX_URL_BYTES || address.chars().any(char::is_control) {
        return None;
    }
    let mut pieces = address.split("&amp;");
    let mut address = pieces.next()?.to_owned();
    // Some are escaped more than once.
    address.extend(pieces.flat_map(|piece| ["&", piece.trim_start_matches("amp;")]));
    match Url::parse(&address) {
        Ok(url) => matches!(url.scheme(), "http" | "https").then_some(url),
        Err(url::ParseError::RelativeUrlWithoutBase) => Url::parse(&format!("{SCHEME}{address}"))
            .ok()
            .filter(|url| url.username().is_empty() && url.domain().is_some_and(|host| host.contains('.'))),
        Err(_) => None,
    }
}
