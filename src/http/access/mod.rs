//! Who may ask what, and how often.

pub mod origins;
pub mod peer;
pub mod proxies;
pub mod rate;
pub mod scopes;

use std::sync::Arc;

use axum::extract::{MatchedPath, Request, State};
use axum::http::header::AUTHORIZATION;
use axum::http::{HeaderMap, Version};
use axum::middleware::Next;
use axum::response::Response;

use self::origins::Origins;
use self::peer::Peer;
use self::proxies::Proxies;
use self::rate::{Caller, Rates};
use self::scopes::needed;
use super::body_memory::BodyMemory;
use crate::keys::sql::Scope;
use crate::keys::{self, Keyring};
use crate::runtime::{Error, Result, codes};

/// The default is that of a server on loopback that has no keys.
#[derive(Default)]
pub struct Access {
    pub keyring: Keyring,
    /// The server listens beyond loopback, so it asks for a key whatever becomes of the stored ones.
    pub is_exposed: bool,
    pub origins: Origins,
    pub proxies: Proxies,
    pub rates: Rates,
}

pub async fn guard(State(access): State<Arc<Access>>, mut request: Request, next: Next) -> Result<Response> {
    let scope = access.admit(&request)?;
    // Kept until the reply, as what was parsed from the body lives that long.
    let memory = BodyMemory::for_scope(scope);
    request.extensions_mut().insert(memory.clone());
    request.extensions_mut().insert(scope);
    Ok(next.run(request).await)
}

impl Access {
    /// The scope with which the request goes on.
    fn admit(&self, request: &Request) -> Result<Scope> {
        let (method, headers, extensions) = (request.method(), request.headers(), request.extensions());
        let route = extensions.get::<MatchedPath>().map_or(request.uri().path(), MatchedPath::as_str);
        let is_keyless = !self.is_exposed && self.keyring.never_had_a_key();
        let local = is_keyless.then(|| self.origins.scope_without_key(headers)).transpose()?;
        let Some(needed) = needed(method, route) else { return Ok(Scope::Public) };
        let peer = extensions.get::<Arc<Peer>>().ok_or_else(|| Error::internal("a request has no peer"))?;
        let caller = match local {
            // A proxy that sets no header runs as another user or, as nginx does by default, speaks HTTP/1.0.
            Some(_) if request.version() < Version::HTTP_11 || !peer.is_own_user() => {
                return Err(Error::new(
                    codes::FOREIGN_USER,
                    "a server without keys answers only the user who started it, over HTTP/1.1 and through no \
                     proxy: `newsecho keys create --scope admin` makes a key",
                ));
            }
            Some(scope) => Caller { key: None, scope },
            None => self.key_holder(headers, needed)?,
        };
        if caller.scope < needed {
            let lack = match caller.key {
                Some(_) => format!("this one has `{}`", caller.scope),
                None => "without keys, another site's page may only score and embed: `newsecho keys create` makes one".into(),
            };
            let detail = format!("{method} {route} needs a key of scope `{needed}`, and {lack}");
            return Err(Error::new(codes::INSUFFICIENT_SCOPE, detail));
        }
        self.rates.count(&caller, || self.proxies.client(peer.address.ip(), headers))?;
        Ok(caller.scope)
    }

    fn key_holder(&self, headers: &HeaderMap, needed: Scope) -> Result<Caller> {
        let make_one = || format!("`newsecho keys create --scope {needed}` makes one");
        let credentials = headers.get(AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
        let Some((_, key)) = credentials.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")) else {
            let detail = format!("send a key, as `Authorization: Bearer KEY`; {}", make_one());
            return Err(Error::new(codes::MISSING_KEY, detail));
        };
        let hash = keys::hash(key.trim());
        let scope = self.keyring.scope(&hash).ok_or_else(|| {
            Error::new(codes::INVALID_KEY, format!("the key is unknown or revoked; {}", make_one()))
        })?;
        Ok(Caller { key: Some(hash), scope })
    }
}
