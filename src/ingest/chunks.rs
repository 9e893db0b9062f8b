//! Streaming an upload: one thread reads records into chunks while the last chunk is being saved.

use std::io::Read;
use std::mem;
use std::ops::ControlFlow;
use std::sync::Arc;

use newsecho_core::formats::{FormatError, ReadOptions, Recognised, Rejection};
use tokio::sync::{OwnedSemaphorePermit, mpsc};
use tokio::task::{JoinHandle, spawn_blocking};

use super::receipt::Receipt;
use super::report::UploadReport;
use crate::runtime::admission::disk::DiskReserve;
use crate::runtime::{Admission, Error, Result};

pub const CHUNK_RECORDS: usize = 4096;

pub const CHUNK_BYTES: usize = 4 << 20;

/// Reading may block, so it is done on a thread of its own.
pub struct Upload {
    pub input: Box<dyn Read + Send>,
    pub options: ReadOptions,
    pub receipt: Arc<Receipt>,
}

/// The reading thread's end.
pub struct Chunker<T> {
    records: Vec<T>,
    bytes: usize,
    rejections: UploadReport,
    sender: mpsc::Sender<Vec<T>>,
}

impl<T> Chunker<T> {
    /// Breaks once nobody is saving any more.
    pub fn push(&mut self, record: Result<T, Rejection>, weight: impl Fn(&T) -> usize) -> ControlFlow<()> {
        match record {
            Ok(record) => {
                self.bytes += weight(&record);
                self.records.push(record);
            }
            Err(rejection) => self.rejections.reject(rejection),
        }
        if self.records.len() >= CHUNK_RECORDS || self.bytes >= CHUNK_BYTES {
            self.flush()
        } else {
            ControlFlow::Continue(())
        }
    }

    fn flush(&mut self) -> ControlFlow<()> {
        self.bytes = 0;
        let is_heard =
            self.records.is_empty() || self.sender.blocking_send(mem::take(&mut self.records)).is_ok();
        if is_heard { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }
}

/// The saving end. The caller counts what it saves in `report`.
pub struct Chunks<T> {
    pub receipt: Arc<Receipt>,
    pub report: UploadReport,
    receiver: mpsc::Receiver<Vec<T>>,
    reader: JoinHandle<(UploadReport, Result<Recognised, FormatError>)>,
    admission: Admission,
    _turn: OwnedSemaphorePermit,
}

impl<T: Send + 'static> Chunks<T> {
    pub async fn next(&mut self) -> Result<Option<Vec<T>>> {
        self.admission.note_chunk();
        if let Some(chunk) = self.receiver.recv().await {
            self.admission.disk_reserve.iter().try_for_each(DiskReserve::check)?;
            return Ok(Some(chunk));
        }
        let (rejections, read) = (&mut self.reader).await?;
        self.report.absorb(rejections);
        let read = read.map(|recognised| self.report.recognised.absorb(recognised));
        read.map(|()| None).map_err(Error::from).map_err(|error| match self.report.accepted() {
            0 => error,
            saved => Error::new(
                error.code,
                format!("{error} (the {saved} records before it are saved, and safe to send again)"),
            ),
        })
    }

    pub fn finish(self) -> UploadReport {
        let mut report = self.report;
        report.received = report.accepted() + report.rejected;
        report.errors.sort_by_key(|error| error.line);
        report
    }

    /// Starts `read` on a thread of its own.
    pub fn read(
        admission: &Admission,
        upload: Upload,
        read: impl FnOnce(Box<dyn Read + Send>, &ReadOptions, &mut Chunker<T>) -> Result<Recognised, FormatError>
        + Send
        + 'static,
    ) -> Result<Self> {
        let turn = admission.start_upload()?;
        let (sender, receiver) = mpsc::channel(1);
        let reader = spawn_blocking(move || {
            let mut chunker =
                Chunker { records: Vec::new(), bytes: 0, rejections: UploadReport::default(), sender };
            let read = read(upload.input, &upload.options, &mut chunker);
            let _ = chunker.flush();
            (chunker.rejections, read)
        });
        Ok(Self {
            receipt: upload.receipt,
            report: UploadReport::default(),
            receiver,
            reader,
            admission: admission.clone(),
            _turn: turn,
        })
    }
}
