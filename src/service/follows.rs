//! The uploaded follower graph.

use super::{Result, Service, Upload, UploadReport};
use crate::corpus::AuthorKey;
use crate::formats::{self, FollowRecord};
use crate::store::UploadKind;

impl Service {
    pub async fn upload_follows(&self, upload: Upload) -> Result<UploadReport> {
        let keys = |(_, follow): (u64, FollowRecord)| {
            (AuthorKey::of(&follow.follower), AuthorKey::of(&follow.followed))
        };
        let mut chunks = self.read_in_chunks(upload, move |input, options, chunker| {
            formats::read_follows(input, options, |record| chunker.push(record.map(keys), size_of_val))
        })?;
        while let Some(chunk) = chunks.next().await? {
            let id = self.upload_id(&chunks.receipt, UploadKind::Follows).await?;
            let inserted = self.store.save_follows(id, &chunk).await?;
            chunks.report.inserted += inserted;
            chunks.report.duplicates += chunk.len() as u64 - inserted;
        }
        Ok(chunks.finish())
    }

    pub async fn delete_follows(&self) -> Result<()> {
        Ok(self.store.delete_follows().await?)
    }
}
