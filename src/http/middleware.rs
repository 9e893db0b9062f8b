//! What every request passes through.

use std::any::Any;
use std::sync::Arc;
use std::time::Instant;

use axum::Router;
use axum::extract::{DefaultBodyLimit, MatchedPath, Request};
use axum::http::header::X_CONTENT_TYPE_OPTIONS;
use axum::http::{HeaderValue, Method};
use axum::middleware::{Next, from_fn, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use tower::ServiceBuilder;
use tower_http::catch_panic::CatchPanicLayer;
use tower_http::request_id::{MakeRequestUuid, PropagateRequestIdLayer, RequestId, SetRequestIdLayer};
use tower_http::set_header::SetResponseHeaderLayer;
use tracing::Instrument;

use super::access::{self, Access};
use super::metrics;
use crate::runtime::Error;

/// Called so often that their successes would drown the log.
const QUIET_PATHS: [&str; 6] = ["/score", "/embed", "/health", "/ready", "/status", "/metrics"];

pub fn with_middleware(router: Router, access: Access) -> Router {
    router.layer(
        ServiceBuilder::new()
            .layer(SetRequestIdLayer::x_request_id(MakeRequestUuid))
            .layer(PropagateRequestIdLayer::x_request_id())
            .layer(SetResponseHeaderLayer::overriding(
                X_CONTENT_TYPE_OPTIONS,
                HeaderValue::from_static("nosniff"),
            ))
            .layer(from_fn(trace))
            .layer(CatchPanicLayer::custom(panicked))
            .option_layer(access.origins.cors())
            .layer(from_fn_with_state(Arc::new(access), access::guard))
            // Each extractor has a limit of its own.
            .layer(DefaultBodyLimit::disable()),
    )
}

/// The query is not logged, as it can hold a user's text.
async fn trace(request: Request, next: Next) -> Response {
    let (started, method, path) = (Instant::now(), request.method().clone(), request.uri().path());
    let route = request.extensions().get::<MatchedPath>().cloned();
    let id = request.extensions().get::<RequestId>().and_then(|id| id.header_value().to_str().ok());
    // Of the highest level, so that an error has its request's id whatever `RUST_LOG` says.
    let span = tracing::error_span!("request", id, %method, path);
    let is_quiet = QUIET_PATHS.contains(&path);
    let may_write = !is_quiet && method != Method::GET;
    let answer = async move {
        let response = next.run(request).await;
        let took = started.elapsed();
        metrics::count(&method, route.as_ref(), response.status(), took);
        let (status, milliseconds) = (response.status().as_u16(), took.as_millis() as u64);
        if is_quiet && response.status().is_success() {
            tracing::debug!(status, milliseconds, "answered");
        } else {
            tracing::info!(status, milliseconds, "answered");
        }
        response
    };
    if may_write {
        // In a task of its own, a write is not dropped halfway when its client hangs up.
        tokio::spawn(answer.instrument(span)).await.unwrap_or_else(|error| Error::from(error).into_response())
    } else {
        answer.instrument(span).await
    }
}

fn panicked(_: Box<dyn Any + Send>) -> Response {
    Error::internal("a request panicked").into_response()
}
