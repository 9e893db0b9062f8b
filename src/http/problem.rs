//! Every error as an RFC 9457 problem.

use axum::http::header::{CONTENT_TYPE, RETRY_AFTER, WWW_AUTHENTICATE};
use axum::http::{HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use serde::Serialize;
use utoipa::ToSchema;

use crate::runtime::{Error, codes};

pub const PROBLEM_JSON: &str = "application/problem+json";

#[derive(Serialize, ToSchema)]
pub struct Problem {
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

impl Problem {
    fn of(error: Error) -> (StatusCode, Self) {
        let status = StatusCode::from_u16(error.code.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        let title = status.canonical_reason().unwrap_or_default();
        (status, Self { title, status: status.as_u16(), code: error.code.name, detail: error.detail })
    }
}

/// A whole reply, for a connection that is turned away unread.
pub fn raw(error: Error) -> Vec<u8> {
    let (status, problem) = Problem::of(error);
    let body = serde_json::to_string(&problem).unwrap_or_default();
    let headers = format!("content-type: {PROBLEM_JSON}\r\ncontent-length: {}", body.len());
    format!("HTTP/1.1 {status}\r\n{headers}\r\nretry-after: 1\r\nconnection: close\r\n\r\n{body}").into()
}

impl IntoResponse for Error {
    fn into_response(self) -> Response {
        let (status, problem) = Problem::of(self);
        let mut response = (status, [(CONTENT_TYPE, PROBLEM_JSON)], axum::Json(problem)).into_response();
        if status == StatusCode::UNAUTHORIZED {
            response.headers_mut().insert(WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        if matches!(status, StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE) {
            response.headers_mut().insert(RETRY_AFTER, HeaderValue::from(1));
        }
        response
    }
}

pub fn unknown_route() -> Error {
    Error::new(
        codes::UNKNOWN_ROUTE,
        "there is no such route: /docs lists them, and an id in a path is percent-encoded",
    )
}
