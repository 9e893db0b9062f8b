//! Letting a client keep the copy that it has.

use axum::http::HeaderMap;
use axum::http::header::IF_NONE_MATCH;
use xxhash_rust::xxh3::xxh3_64;

pub fn of(body: &[u8]) -> String {
    format!("\"{:016x}\"", xxh3_64(body))
}

pub fn is_known(request: &HeaderMap, tag: &str) -> bool {
    // The header is a list, and a proxy that compresses puts `W/` before the tag.
    let mut known = request.get_all(IF_NONE_MATCH).iter().filter_map(|tags| tags.to_str().ok());
    known.any(|tags| tags == "*" || tags.contains(tag))
}
