//! Saving, uploading and deleting articles.

use newsecho_core::formats::{self, Rejection};
use newsecho_core::records::{ArticleId, ArticleRecord};

use super::Articles;
use super::details::ArticleDetail;
use super::registration::Registered;
use super::sql::Catalog;
use super::submission::Submission;
use crate::ingest::{Chunks, Upload, UploadKind, UploadReport};
use crate::runtime::{Error, Result};

impl Articles {
    /// Also says whether the article is new.
    pub async fn save_article(&self, record: ArticleRecord, fetch: bool) -> Result<(ArticleDetail, bool)> {
        let submission = self.admission.compute(move || Submission::new(record, fetch)).await??;
        let registered = self.register(vec![submission], None).await?.pop();
        let (article, how) = registered.ok_or_else(|| Error::internal("no outcome for an article"))??;
        Ok((self.detail_of(article).await?, how == Registered::Inserted))
    }

    pub async fn upload_articles(&self, upload: Upload, fetch: bool) -> Result<UploadReport> {
        let rejection = |line, error: Error| Rejection { line, code: error.code.name, detail: error.detail };
        let mut chunks = Chunks::read(&self.admission, upload, move |input, options, chunker| {
            formats::read_articles(input, options, |record| {
                let checked = |(line, record)| {
                    Submission::new(record, fetch)
                        .map(|ok| (line, ok))
                        .map_err(|error| rejection(line, error))
                };
                chunker.push(record.and_then(checked), |(_, submission)| submission.weight())
            })
        })?;
        while let Some(chunk) = chunks.next().await? {
            let (lines, submissions): (Vec<_>, Vec<_>) = chunk.into_iter().unzip();
            let id = chunks.receipt.id(&self.db, UploadKind::Articles).await?;
            let given_ids = Vec::from_iter(submissions.iter().map(|submission| submission.id.clone()));
            let outcomes = self.register(submissions, Some(id)).await?;
            for ((line, given_id), outcome) in lines.into_iter().zip(given_ids).zip(outcomes) {
                let is_renamed =
                    outcome.as_ref().ok().zip(given_id).is_some_and(|((article, _), id)| article.id != id);
                chunks.report.renamed += u64::from(is_renamed);
                match outcome {
                    Ok((_, Registered::Inserted)) => chunks.report.inserted += 1,
                    Ok((_, Registered::Updated)) => chunks.report.updated += 1,
                    Ok((_, Registered::Unchanged)) => chunks.report.duplicates += 1,
                    Err(error) => chunks.report.reject(rejection(line, error)),
                }
            }
        }
        Ok(chunks.finish())
    }

    pub async fn delete_article(&self, id: &ArticleId) -> Result<()> {
        let key = self.article(id).await?.key;
        let mut catalog = Catalog::open(&self.db).await?;
        catalog.delete_articles(&[key]).await?;
        Ok(catalog.publish(&self.changes).await?)
    }
}
