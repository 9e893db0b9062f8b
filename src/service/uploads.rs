//! Streaming an upload: one thread reads records into chunks while the last chunk is being saved.

use std::io::Read;
use std::mem;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde::Serialize;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc};
use tokio::task::{JoinHandle, spawn_blocking};
use utoipa::ToSchema;

use super::{DiskReserve, Error, Receipt, Result, Service, codes, locked};
use crate::formats::{FormatError, ReadOptions, Rejection};
use crate::store::Saved;

const MAX_UPLOADS: usize = 16;
pub(super) const CHUNK_RECORDS: usize = 4096;
pub(super) const CHUNK_BYTES: usize = 4 << 20;
const ERRORS_SHOWN: usize = 100;

/// Longer than the gaps of a batch job that sends as fast as it can.
const BETWEEN_CHUNKS: Duration = Duration::from_millis(500);
pub(super) const BETWEEN_REQUESTS: Duration = Duration::from_millis(30);

/// Reading may block, so it is done on a thread of its own.
pub struct Upload {
    pub input: Box<dyn Read + Send>,
    pub options: ReadOptions,
    pub receipt: Arc<Receipt>,
}

#[derive(Debug, Default, Serialize, ToSchema)]
pub struct UploadReport {
    /// Its id, by which `DELETE /uploads/{id}` takes it back. Absent if it had nothing to save.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(example = "17")]
    pub upload: Option<String>,
    /// The sum of the next four.
    pub received: u64,
    pub inserted: u64,
    pub updated: u64,
    /// Stored already, deleted before, or retweets of a deleted tweet.
    pub duplicates: u64,
    pub rejected: u64,
    /// How many are stored under another id, since their own names a different record.
    pub renamed: u64,
    /// Of tweets: how many have no time. They lie in every article's window.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub undated: Option<u64>,
    /// Of tweets: how many stored ones the file's notices deleted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deleted: Option<u64>,
    /// Of tweets: how many link only through short links whose long address is not known yet.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unresolved_links: Option<u64>,
    /// The first 100 rejected records.
    pub errors: Vec<Rejection>,
}

impl UploadReport {
    pub(super) fn reject(&mut self, rejection: Rejection) {
        self.rejected += 1;
        if self.errors.len() < ERRORS_SHOWN {
            self.errors.push(rejection);
        }
    }

    pub(super) fn add(&mut self, saved: Saved) {
        self.inserted += saved.inserted;
        self.updated += saved.updated;
        self.duplicates += saved.duplicates;
        self.renamed += saved.renamed;
    }

    fn accepted(&self) -> u64 {
        self.inserted + self.updated + self.duplicates
    }

    /// Fails if there were records, and not one good one.
    pub fn unless_all_rejected(self) -> Result<Self> {
        match self.errors.first().filter(|_| self.accepted() + self.deleted.unwrap_or_default() == 0) {
            Some(Rejection { line, code, detail }) => Err(Error::new(
                codes::NO_GOOD_RECORDS,
                format!(
                    "all {} records were rejected; the first, on line {line}, as {code}: {detail}",
                    self.rejected
                ),
            )),
            None => Ok(self),
        }
    }

    /// Adds the report of another file of the same request.
    pub fn absorb(&mut self, other: Self) {
        self.received += other.received;
        self.inserted += other.inserted;
        self.updated += other.updated;
        self.duplicates += other.duplicates;
        self.rejected += other.rejected;
        self.renamed += other.renamed;
        for (own, more) in [
            (&mut self.undated, other.undated),
            (&mut self.deleted, other.deleted),
            (&mut self.unresolved_links, other.unresolved_links),
        ] {
            *own = own.iter().copied().chain(more).reduce(|a, b| a + b);
        }
        self.errors.extend(other.errors);
        self.errors.truncate(ERRORS_SHOWN);
    }
}

pub(super) struct Uploads {
    turns: Arc<Semaphore>,
    /// When one last asked for its next chunk.
    stirred: Arc<Mutex<Instant>>,
}

impl Default for Uploads {
    fn default() -> Self {
        Self { turns: Arc::new(Semaphore::new(MAX_UPLOADS)), stirred: Arc::new(Mutex::new(Instant::now())) }
    }
}

impl Uploads {
    pub fn in_flight(&self) -> bool {
        self.turns.available_permits() < MAX_UPLOADS
    }

    /// More records are about to be saved. An upload whose client dawdles holds nothing back.
    pub fn are_running(&self) -> bool {
        locked(&self.stirred).elapsed() < if self.in_flight() { BETWEEN_CHUNKS } else { BETWEEN_REQUESTS }
    }
}

/// The reading thread's end.
pub(super) struct Chunker<T> {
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
pub(super) struct Chunks<T> {
    pub receipt: Arc<Receipt>,
    pub report: UploadReport,
    receiver: mpsc::Receiver<Vec<T>>,
    reader: JoinHandle<(UploadReport, Result<(), FormatError>)>,
    disk_reserve: Option<DiskReserve>,
    stirred: Arc<Mutex<Instant>>,
    _turn: OwnedSemaphorePermit,
}

impl<T> Chunks<T> {
    pub async fn next(&mut self) -> Result<Option<Vec<T>>> {
        *locked(&self.stirred) = Instant::now();
        if let Some(chunk) = self.receiver.recv().await {
            self.disk_reserve.iter().try_for_each(DiskReserve::check)?;
            return Ok(Some(chunk));
        }
        let (rejections, read) = (&mut self.reader).await?;
        self.report.absorb(rejections);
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
}

impl Service {
    pub(super) fn read_in_chunks<T: Send + 'static>(
        &self,
        upload: Upload,
        read: impl FnOnce(Box<dyn Read + Send>, &ReadOptions, &mut Chunker<T>) -> Result<(), FormatError>
        + Send
        + 'static,
    ) -> Result<Chunks<T>> {
        let busy = |_| {
            Error::new(
                codes::BUSY,
                format!("the limit of {MAX_UPLOADS} uploads at once is reached: try again shortly"),
            )
        };
        let turn = self.uploads.turns.clone().try_acquire_owned().map_err(busy)?;
        let (sender, receiver) = mpsc::channel(1);
        let reader = spawn_blocking(move || {
            let mut chunker =
                Chunker { records: Vec::new(), bytes: 0, rejections: UploadReport::default(), sender };
            let read = read(upload.input, &upload.options, &mut chunker);
            let _ = chunker.flush();
            (chunker.rejections, read)
        });
        let (disk_reserve, stirred) = (self.config.disk_reserve.clone(), self.uploads.stirred.clone());
        Ok(Chunks {
            receipt: upload.receipt,
            report: UploadReport::default(),
            receiver,
            reader,
            disk_reserve,
            stirred,
            _turn: turn,
        })
    }
}
