//! A request's body, or each file of its form, as something that a reader can stream.

use std::io;

use axum::extract::{FromRequest, Multipart, Request};
use axum::http::HeaderMap;
use axum::http::header::CONTENT_TYPE;
use bytes::Bytes;
use futures_util::{Stream, StreamExt, stream};
use mime::Mime;
use tokio::sync::mpsc;
use tokio_util::io::{StreamReader, SyncIoBridge};
use utoipa::ToSchema;

use super::extract::body_stream;
use crate::formats::{ReadOptions, UploadParams};
use crate::service::{Error, Result, Upload, UploadReport, codes};

/// A bare array of the records will do too, and so will one record.
// Python's generator mishandles an operation that takes either an array or a file.
#[derive(ToSchema)]
#[expect(dead_code, reason = "it only describes a body")]
pub(super) struct Batch<T> {
    items: Vec<T>,
}

/// A file in any accepted format, gzipped or not.
#[derive(ToSchema)]
#[schema(value_type = String, format = Binary)]
#[expect(dead_code, reason = "it only describes a body")]
pub(super) struct File(Vec<u8>);

#[derive(ToSchema)]
#[expect(dead_code, reason = "it only describes a body")]
pub(super) struct Form {
    file: File,
}

/// Hands each file to `save`, and adds up the reports.
pub(super) async fn receive<Saving>(
    request: Request,
    params: &UploadParams,
    save: impl Fn(Upload) -> Saving,
) -> Result<UploadReport>
where
    Saving: Future<Output = Result<UploadReport>>,
{
    let media_type = media_type(request.headers());
    if !media_type
        .as_ref()
        .is_some_and(|kind| kind.type_() == mime::MULTIPART && kind.get_param(mime::BOUNDARY).is_some())
    {
        return save(upload(body_stream(request), params, media_type)?).await?.unless_all_rejected();
    }
    let broken =
        |cause: String| Error::new(codes::UNREADABLE_BODY, format!("the form cannot be read: {cause}"));
    let mut form = Multipart::from_request(request, &()).await.map_err(|error| broken(error.body_text()))?;
    let mut report = UploadReport::default();
    while let Some(mut field) = form.next_field().await.map_err(|error| broken(error.body_text()))? {
        if field.file_name().is_none() && field.name() != Some("file") {
            return Err(broken("it may hold only files; options go in the query".into()));
        }
        let (sender, mut receiver) = mpsc::channel(1);
        let upload = upload(
            stream::poll_fn(move |context| receiver.poll_recv(context)),
            params,
            self::media_type(field.headers()),
        )?;
        let pump = async move {
            while let Some(part) = field.next().await
                && sender.send(part.map_err(io::Error::other)).await.is_ok()
            {}
        };
        report.absorb(tokio::join!(save(upload), pump).0?);
    }
    report.unless_all_rejected()
}

fn media_type(headers: &HeaderMap) -> Option<Mime> {
    headers.get(CONTENT_TYPE)?.to_str().ok()?.parse().ok()
}

fn upload(
    bytes: impl Stream<Item = io::Result<Bytes>> + Send + Unpin + 'static,
    params: &UploadParams,
    kind: Option<Mime>,
) -> Result<Upload> {
    let charset = kind.as_ref().and_then(|kind| kind.get_param(mime::CHARSET));
    let options = ReadOptions::new(params, charset.map(|charset| charset.as_str()))?;
    Ok(Upload { input: Box::new(SyncIoBridge::new(StreamReader::new(bytes))), options })
}
