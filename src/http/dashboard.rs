//! The dashboard's files, built into the program.

use axum::Router;
use axum::http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, CONTENT_TYPE, ETAG};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use include_dir::{Dir, include_dir};

use super::etag;
use super::extract::Path;
use super::problem::unknown_route;

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/dashboard");

/// Nothing inline and nothing from elsewhere. Trusted types make the browser refuse to parse a string as markup.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; img-src 'self'; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'; trusted-types 'none'";

pub fn routes() -> Router {
    Router::new()
        .route("/", get(|headers| file(Path("index.html".into()), headers)))
        .route("/assets/{*path}", get(file))
}

async fn file(Path(path): Path<String>, headers: HeaderMap) -> Response {
    let Some(file) = FILES.get_file(&path) else { return unknown_route().into_response() };
    let tag = etag::of(file.contents());
    // The browser asks each time, so that after an upgrade it never mixes old modules with new.
    let about = [(ETAG, tag.as_str()), (CACHE_CONTROL, "no-cache"), (CONTENT_SECURITY_POLICY, POLICY)];
    if etag::is_known(&headers, &tag) {
        return (StatusCode::NOT_MODIFIED, about).into_response();
    }
    let kind = mime_guess::from_path(&path).first_or_text_plain();
    (about, [(CONTENT_TYPE, kind.as_ref())], file.contents()).into_response()
}
