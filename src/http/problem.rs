//! Every error as an RFC 9457 problem.

use axum::http::header::{CONTENT_TYPE, RETRY_AFTER};
use axum::http::{HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use utoipa::ToSchema;

use crate::service::Error;

pub(super) const PROBLEM_JSON: &str = "application/problem+json";

#[derive(Serialize, ToSchema)]
pub(super) struct Problem {
    #[schema(example = "Not Found")]
    title: &'static str,
    #[schema(example = 404)]
    status: u16,
    /// Stable, for programs.
    #[schema(example = "unknown_article")]
    code: &'static str,
    /// What went wrong and what to do, for people.
    #[schema(example = "there is no article `ferry`: register it with POST /articles")]
    detail: String,
}

impl IntoResponse for Error {
    fn into_response(self) -> Response {
        let status = StatusCode::from_u16(self.code.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        let title = status.canonical_reason().unwrap_or_default();
        let problem = Problem { title, status: status.as_u16(), code: self.code.name, detail: self.detail };
        let mut response = (status, [(CONTENT_TYPE, PROBLEM_JSON)], axum::Json(problem)).into_response();
        if matches!(status, StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE) {
            response.headers_mut().insert(RETRY_AFTER, HeaderValue::from(1));
        }
        response
    }
}
