//! What every request passes through.

use std::any::Any;
use std::time::{Duration, Instant};

use axum::Router;
use axum::extract::{DefaultBodyLimit, Request};
use axum::http::header::X_CONTENT_TYPE_OPTIONS;
use axum::http::{HeaderValue, Method};
use axum::middleware::{Next, from_fn};
use axum::response::{IntoResponse, Response};
use tower::ServiceBuilder;
use tower_http::catch_panic::CatchPanicLayer;
use tower_http::request_id::{MakeRequestUuid, PropagateRequestIdLayer, RequestId, SetRequestIdLayer};
use tower_http::set_header::SetResponseHeaderLayer;
use tower_http::timeout::RequestBodyTimeoutLayer;
use tracing::Instrument;

use crate::service::Error;

/// How long a client may send nothing in the middle of a body.
pub(super) const BODY_PATIENCE: Duration = Duration::from_secs(60);

/// Called so often that their successes would drown the log.
const QUIET_PATHS: [&str; 4] = ["/score", "/embed", "/health", "/status"];

pub fn with_middleware(router: Router) -> Router {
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
            // Each extractor has a limit of its own.
            .layer(DefaultBodyLimit::disable())
            .layer(RequestBodyTimeoutLayer::new(BODY_PATIENCE)),
    )
}

/// The query is not logged, as it can hold a user's text.
async fn trace(request: Request, next: Next) -> Response {
    let (started, method, path) = (Instant::now(), request.method(), request.uri().path());
    let id = request.extensions().get::<RequestId>().and_then(|id| id.header_value().to_str().ok());
    let span = tracing::info_span!("request", id, %method, path);
    let is_quiet = QUIET_PATHS.contains(&path);
    let may_write = !is_quiet && method != Method::GET;
    let answer = async move {
        let response = next.run(request).await;
        let (status, milliseconds) = (response.status().as_u16(), started.elapsed().as_millis() as u64);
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
