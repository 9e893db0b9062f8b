//! axum's extractors, with problems that name the field.

use std::error::Error as _;
use std::io;
use std::sync::Arc;

use axum::extract::{FromRequest, FromRequestParts, Request};
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use futures_util::{Stream, TryStreamExt};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::error::Category;

use super::body_memory::BodyMemory;
use super::server::slow_clients::TooSlow;
use crate::runtime::{Error, Result, codes};

/// Of a JSON body. Uploads stream, and have limits of their own.
const MAX_JSON_BYTES: usize = 16 << 20;

/// Reads JSON whatever the content type, since `curl -d` names another.
pub struct Json<T>(pub T);

impl<T: DeserializeOwned, S: Sync> FromRequest<S> for Json<T> {
    type Rejection = Error;

    async fn from_request(request: Request, _: &S) -> Result<Self> {
        let bytes = whole_body(request, MAX_JSON_BYTES).await?;
        let json = bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&bytes);
        serde_json::from_slice(json).map(Self).map_err(|error| explain::<T>(json, error))
    }
}

impl<T: Serialize> IntoResponse for Json<T> {
    fn into_response(self) -> Response {
        axum::Json(self.0).into_response()
    }
}

/// Reads the body again to find the field, so that good requests do not pay for keeping track.
fn explain<T: DeserializeOwned>(json: &[u8], error: serde_json::Error) -> Error {
    if error.classify() != Category::Data {
        return Error::new(codes::INVALID_JSON, format!("the body must be one JSON object: {error}"));
    }
    match serde_path_to_error::deserialize::<_, T>(&mut serde_json::Deserializer::from_slice(json)) {
        Err(located) if located.path().iter().len() > 0 => {
            Error::new(codes::INVALID_FIELD, format!("`{}`: {error}", located.path()))
        }
        _ => Error::new(codes::INVALID_FIELD, error),
    }
}

pub async fn whole_body(request: Request, limit: usize) -> Result<Vec<u8>> {
    let memory = request.extensions().get::<Arc<BodyMemory>>().cloned();
    let memory = memory.ok_or_else(|| Error::internal("a request did not pass the guard"))?;
    let limit = limit.min(memory.max_body_bytes());
    let too_large = || {
        Error::new(
            codes::TOO_LARGE,
            format!("the body may hold {} MiB: send less in each request", limit >> 20),
        )
    };
    let announced = axum::body::HttpBody::size_hint(request.body()).lower();
    if announced > limit as u64 {
        return Err(too_large());
    }
    let (mut whole, mut parts) = (Vec::new(), body_stream(request));
    while let Some(part) = parts.try_next().await.map_err(unreadable)? {
        if whole.len() + part.len() > limit {
            return Err(too_large());
        }
        memory.take(&part)?;
        whole.extend_from_slice(&part);
    }
    Ok(whole)
}

pub fn body_stream(request: Request) -> impl Stream<Item = io::Result<Bytes>> + Send + Unpin {
    request.into_body().into_data_stream().map_err(|error| {
        let mut causes = std::iter::successors(error.source(), |&cause| cause.source());
        if let Some(slow) = causes.find(|cause| cause.is::<TooSlow>()) {
            return io::Error::new(io::ErrorKind::TimedOut, slow.to_string());
        }
        io::Error::other(error)
    })
}

fn unreadable(error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::TimedOut => Error::new(codes::TOO_SLOW, error),
        _ => Error::new(codes::UNREADABLE_BODY, format!("the body did not arrive whole: {error}")),
    }
}

/// A handler may take several. Unknown parameters are refused before it runs, by the OpenAPI document.
pub struct Query<T>(pub T);

impl<T: DeserializeOwned, S: Sync> FromRequestParts<S> for Query<T> {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self> {
        let pairs = url::form_urlencoded::parse(parts.uri.query().unwrap_or_default().as_bytes());
        let parsed = serde_path_to_error::deserialize(serde_urlencoded::Deserializer::new(pairs));
        parsed
            .map(Self)
            .map_err(|error| Error::new(codes::INVALID_PARAMETER, format!("in the query, {error}")))
    }
}

pub struct Path<T>(pub T);

impl<T: DeserializeOwned + Send, S: Send + Sync> FromRequestParts<S> for Path<T> {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self> {
        let path = axum::extract::Path::from_request_parts(parts, state).await;
        path.map(|path| Self(path.0))
            .map_err(|rejection| Error::new(codes::INVALID_PARAMETER, rejection.body_text()))
    }
}
