//! The scope that each route needs. A new route is closed without a line here.

use axum::http::Method;

use crate::keys::sql::Scope;

/// `None` for a route that needs no key. `route` is a pattern of the router, such as `/articles/{id}`.
pub fn needed(method: &Method, route: &str) -> Option<Scope> {
    let reads = method == Method::GET || method == Method::HEAD;
    let resource = route.split('/').nth(1).unwrap_or_default();
    Some(match (resource, route) {
        // These hold no data.
        ("assets" | "docs", _) | (_, "/" | "/openapi.json" | "/health" | "/ready") if reads => return None,
        (_, "/score") => Scope::Public,
        (_, "/embed") if reads => Scope::Public,
        // These store nothing.
        (_, "/analyze" | "/verify" | "/classifiers/{name}/predict") => Scope::Read,
        // An alert's address is often a secret, so even reading it is for admins.
        ("rebuild" | "deletions" | "alerts" | "sources", _) => Scope::Admin,
        ("uploads", _) if !reads => Scope::Admin,
        _ if reads => Scope::Read,
        _ => Scope::Write,
    })
}
