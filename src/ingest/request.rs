//! A request's body, or each file of its form, as something that a reader can stream.

use std::io;
use std::sync::Arc;

use axum::extract::{FromRequest, Multipart, Request};
use axum::http::HeaderMap;
use axum::http::header::CONTENT_TYPE;
use bytes::Bytes;
use futures_util::{Stream, StreamExt, stream};
use mime::Mime;
use newsecho_core::formats::{ReadOptions, UploadParams};
use tokio::sync::mpsc;
use tokio_util::io::{StreamReader, SyncIoBridge};
use utoipa::ToSchema;

use super::chunks::Upload;
use super::receipt::Receipt;
use super::report::UploadReport;
use crate::http::extract::body_stream;
use crate::runtime::{Database, Error, Result, codes};

/// A bare array of the records will do too, and so will one record.
// Python's generator mishandles an operation that takes either an array or a file.
#[derive(ToSchema)]
#[expect(dead_code, reason = "it only describes a body")]
pub struct Batch<T> {
    items: Vec<T>,
}

/// A file in any accepted format, gzipped or not.
#[derive(ToSchema)]
#[schema(value_type = String, format = Binary)]
#[expect(dead_code, reason = "it only describes a body")]
pub struct File(Vec<u8>);

#[derive(ToSchema)]
#[expect(dead_code, reason = "it only describes a body")]
pub struct Form {
    file: File,
}

/// Hands each file to `save`, and adds up the reports.
pub async fn receive<Saving: Future<Output = Result<UploadReport>>>(
    db: &Database,
    request: Request,
    params: &UploadParams,
    save: impl Fn(Upload) -> Saving,
) -> Result<UploadReport> {
    let receipt = Arc::new(Receipt::default());
    params.name.iter().for_each(|name| receipt.name(name));
    receipt.close(db, save_files(request, params, &receipt, save).await).await?.unless_all_rejected()
}

async fn save_files<Saving: Future<Output = Result<UploadReport>>>(
    request: Request,
    params: &UploadParams,
    receipt: &Arc<Receipt>,
    save: impl Fn(Upload) -> Saving,
) -> Result<UploadReport> {
    let media_type = media_type(request.headers());
    if !media_type
        .as_ref()
        .is_some_and(|kind| kind.type_() == mime::MULTIPART && kind.get_param(mime::BOUNDARY).is_some())
    {
        return save(upload(body_stream(request), params, media_type, receipt)?).await;
    }
    let broken =
        |cause: String| Error::new(codes::UNREADABLE_BODY, format!("the form cannot be read: {cause}"));
    let mut form = Multipart::from_request(request, &()).await.map_err(|error| broken(error.body_text()))?;
    let mut report = UploadReport::default();
    while let Some(mut field) = form.next_field().await.map_err(|error| broken(error.body_text()))? {
        if field.file_name().is_none() && field.name() != Some("file") {
            return Err(broken("it may hold only files; options go in the query".into()));
        }
        field.file_name().into_iter().for_each(|name| receipt.name(name));
        let (sender, mut receiver) = mpsc::channel(1);
        let upload = upload(
            stream::poll_fn(move |context| receiver.poll_recv(context)),
            params,
            self::media_type(field.headers()),
            receipt,
        )?;
        let pump = async move {
            while let Some(part) = field.next().await
                && sender.send(part.map_err(io::Error::other)).await.is_ok()
            {}
        };
        report.absorb(tokio::join!(save(upload), pump).0?);
    }
    Ok(report)
}

fn media_type(headers: &HeaderMap) -> Option<Mime> {
    headers.get(CONTENT_TYPE)?.to_str().ok()?.parse().ok()
}

fn upload(
    bytes: impl Stream<Item = io::Result<Bytes>> + Send + Unpin + 'static,
    params: &UploadParams,
    kind: Option<Mime>,
    receipt: &Arc<Receipt>,
) -> Result<Upload> {
    let charset = kind.as_ref().and_then(|kind| kind.get_param(mime::CHARSET));
    let options = ReadOptions::new(params, charset.map(|charset| charset.as_str()))?;
    Ok(Upload {
        input: Box::new(SyncIoBridge::new(StreamReader::new(bytes))),
        options,
        receipt: receipt.clone(),
    })
}
