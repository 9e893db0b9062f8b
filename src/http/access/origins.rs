//! Which web pages may call the server.

use std::net::IpAddr;
use std::str::FromStr;
use std::time::Duration;

use axum::http::header::{CONTENT_DISPOSITION, ETAG, HOST, ORIGIN, RETRY_AFTER};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderName, HeaderValue};
use tower_http::cors::{AllowHeaders, AllowMethods, AllowOrigin, CorsLayer};
use url::Url;

use crate::keys::sql::Scope;
use crate::runtime::{Error, Result, codes};

/// The longest that Chromium keeps a preflight's answer.
const PREFLIGHT_LIFE: Duration = Duration::from_secs(7200);

#[derive(Clone, PartialEq)]
pub enum AllowedOrigin {
    Any,
    /// As a browser spells it.
    Exact(HeaderValue),
}

impl FromStr for AllowedOrigin {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if text.trim() == "*" {
            return Ok(Self::Any);
        }
        let is_site = |url: &Url| matches!(url.scheme(), "http" | "https") && url.path() == "/";
        let site = Url::parse(text).ok().filter(|url| is_site(url) && !text.contains('*'));
        let origin = site.and_then(|url| url.origin().ascii_serialization().parse().ok());
        origin.map(Self::Exact).ok_or("give a scheme and a whole host, such as https://news.example, or `*`")
    }
}

#[derive(Clone, Default)]
pub struct Origins(pub Vec<AllowedOrigin>);

impl Origins {
    /// `None` if no origin is listed.
    pub fn cors(&self) -> Option<CorsLayer> {
        let listed = self.clone();
        let allowed = if self.0.contains(&AllowedOrigin::Any) {
            AllowOrigin::any()
        } else {
            AllowOrigin::predicate(move |origin, _| listed.names(origin))
        };
        let layer = CorsLayer::new()
            .allow_origin(allowed)
            .allow_methods(AllowMethods::mirror_request())
            .allow_headers(AllowHeaders::mirror_request())
            .expose_headers([RETRY_AFTER, CONTENT_DISPOSITION, ETAG, HeaderName::from_static("x-request-id")])
            .max_age(PREFLIGHT_LIFE);
        (!self.0.is_empty()).then_some(layer)
    }

    fn names(&self, origin: &HeaderValue) -> bool {
        self.0.contains(&AllowedOrigin::Exact(origin.clone()))
    }

    /// What a request may do on a server that has no keys.
    ///
    /// Any page that a local user visits can send requests to loopback. `Origin` gives it away or, if it has
    /// pointed its own name at loopback, `Host` does.
    pub fn scope_without_key(&self, headers: &HeaderMap) -> Result<Scope> {
        let host = headers.get(HOST).map_or(&b"localhost"[..], HeaderValue::as_bytes);
        if !is_loopback(host) || headers.keys().any(is_set_by_proxies) {
            return Err(Error::new(
                codes::FOREIGN_HOST,
                "a server without keys answers only as localhost, and through no proxy: \
                 `newsecho keys create --scope admin` makes a key",
            ));
        }
        match headers.get(ORIGIN) {
            None => Ok(Scope::Admin),
            Some(own) if own.as_bytes().strip_prefix(b"http://") == Some(host) => Ok(Scope::Admin),
            Some(origin) if self.names(origin) || self.0.contains(&AllowedOrigin::Any) => Ok(Scope::Public),
            Some(_) => Err(Error::new(
                codes::FOREIGN_ORIGIN,
                "a page of another origin may not call this server: list it with --allow-origin",
            )),
        }
    }
}

fn is_loopback(host: &[u8]) -> bool {
    Authority::try_from(host).is_ok_and(|authority| {
        let name = authority.host().trim_matches(['[', ']']);
        name.eq_ignore_ascii_case("localhost")
            || name.parse::<IpAddr>().is_ok_and(|address| address.to_canonical().is_loopback())
    })
}

fn is_set_by_proxies(header: &HeaderName) -> bool {
    header.as_str().starts_with("x-forwarded-")
        || ["forwarded", "via", "x-real-ip"].contains(&header.as_str())
}
