//! The uploaded follower graph.

pub mod routes;
pub mod sql;

use std::sync::Arc;

use newsecho_core::corpus::AuthorKey;
use newsecho_core::formats::{self, FollowRecord};

use crate::ingest::{Chunks, Upload, UploadKind, UploadReport};
use crate::runtime::{Admission, Database, Result, Runtime};

pub struct FollowerGraph {
    db: Database,
    admission: Admission,
}

impl FollowerGraph {
    pub fn new(runtime: &Runtime) -> Arc<Self> {
        Arc::new(Self { db: runtime.db.clone(), admission: runtime.admission.clone() })
    }

    pub async fn upload_follows(&self, upload: Upload) -> Result<UploadReport> {
        let keys = |(_, follow): (u64, FollowRecord)| {
            (AuthorKey::of(&follow.follower), AuthorKey::of(&follow.followed))
        };
        let mut chunks = Chunks::read(&self.admission, upload, move |input, options, chunker| {
            formats::read_follows(input, options, |record| chunker.push(record.map(keys), size_of_val))
        })?;
        while let Some(chunk) = chunks.next().await? {
            let id = chunks.receipt.id(&self.db, UploadKind::Follows).await?;
            let inserted = sql::save_follows(&self.db, id, &chunk).await?;
            chunks.report.inserted += inserted;
            chunks.report.duplicates += chunk.len() as u64 - inserted;
        }
        Ok(chunks.finish())
    }
}
