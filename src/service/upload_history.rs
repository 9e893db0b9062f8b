//! Giving each upload an id, listing them, and taking one back.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use tokio::sync::OnceCell;

use super::{Error, Page, Result, Service, UploadReport, codes};
use crate::links::CanonicalUrl;
use crate::records::{Article, ArticleKey};
use crate::store::{Undone, UploadId, UploadKind, UploadState, UploadSummary};

const MAX_NAME_BYTES: usize = 255;

/// What the files of one request share. It gets its id with the first record that is saved.
#[derive(Default)]
pub struct Receipt {
    name: OnceLock<String>,
    id: OnceCell<UploadId>,
}

impl Receipt {
    /// The first name stays.
    pub fn name(&self, name: &str) {
        self.name
            .get_or_init(|| name[..name.floor_char_boundary(MAX_NAME_BYTES)].replace(char::is_control, " "));
    }
}

impl Service {
    pub(super) async fn upload_id(&self, receipt: &Receipt, kind: UploadKind) -> Result<UploadId> {
        let start = || self.store.start_upload(kind, receipt.name.get().map(String::as_str));
        Ok(*receipt.id.get_or_try_init(start).await?)
    }

    /// Notes how an upload ended, and puts its id in the outcome.
    pub async fn close_upload(
        &self,
        receipt: &Receipt,
        outcome: Result<UploadReport>,
    ) -> Result<UploadReport> {
        match (receipt.id.get(), outcome) {
            (Some(&id), Ok(report)) => {
                self.store
                    .finish_upload(id, [report.inserted, report.updated, report.duplicates, report.rejected])
                    .await?;
                Ok(UploadReport { upload: Some(id.0.to_string()), ..report })
            }
            (Some(id), Err(error)) if error.code.status < 500 => Err(Error::new(
                error.code,
                format!("{error}; DELETE /uploads/{} takes back what was saved", id.0),
            )),
            (_, outcome) => outcome,
        }
    }

    pub async fn recent_uploads(
        self,
        after: Option<UploadId>,
        limit: usize,
    ) -> Result<Page<UploadSummary, UploadId>> {
        let newest = UploadId(after.map_or(i64::MAX, |after| after.0.saturating_sub(1)));
        let uploads = self.store.uploads(newest, limit).await?;
        Ok(uploads
            .into_iter()
            .map(|upload| (upload.key, upload))
            .map(|(key, upload)| (upload, key))
            .collect())
    }

    pub async fn recent_upload(&self, id: &str) -> Result<UploadSummary> {
        let unknown = || {
            Error::new(
                codes::UNKNOWN_UPLOAD,
                "there is no such upload: GET /uploads lists those of the last 30 days",
            )
        };
        let key = UploadId(id.parse().map_err(|_| unknown())?);
        self.store.uploads(key, 1).await?.pop().filter(|upload| upload.key == key).ok_or_else(unknown)
    }

    /// It works in several transactions. If it is cut short, asking again finishes it.
    pub async fn take_back(&self, id: &str) -> Result<Undone> {
        let (UploadSummary { key, kind, state, .. }, mut total) =
            (self.recent_upload(id).await?, Undone::default());
        if kind == UploadKind::Tweets && state != UploadState::TakenBack {
            self.store.list_added_tweets(key).await?;
        }
        loop {
            let undone = match kind {
                UploadKind::Tweets => self.store.take_back_tweets(key).await?,
                UploadKind::Articles => self.take_back_articles(key).await?,
                UploadKind::ShortLinks => self.take_back_short_links(key).await?,
                UploadKind::LabelledTrends => self.store.take_back_labelled_trends(key).await?,
                UploadKind::Follows => self.store.take_back_follows(key).await?,
            };
            if undone == Undone::default() {
                break;
            }
            total.removed += undone.removed;
            total.restored += undone.restored;
            total.kept += undone.kept;
        }
        self.store.note_taken_back(key).await?;
        self.embeds.outdate();
        self.changed.notify_waiters();
        Ok(total)
    }

    async fn take_back_articles(&self, upload: UploadId) -> Result<Undone> {
        let mut catalog = self.store.catalog().await?;
        let undo = catalog.withdraw_upload::<Article>(upload).await?;
        catalog.delete_articles(&Vec::from_iter(keys(&undo.remove).map(ArticleKey))).await?;
        catalog.restore_articles(&Vec::from_iter(undo.restore.iter().map(|(_, article)| article))).await?;
        self.publish(catalog).await.map(|()| undo.counts())
    }

    async fn take_back_short_links(&self, upload: UploadId) -> Result<Undone> {
        let mut catalog = self.store.catalog().await?;
        let undo = catalog.withdraw_upload::<[String; 2]>(upload).await?;
        let added = catalog.short_links_by_key(&Vec::from_iter(keys(&undo.remove))).await?;
        let parsed =
            |[short, long]: &[String; 2]| CanonicalUrl::parse(short).ok().zip(CanonicalUrl::parse(long).ok());
        let earlier = Vec::from_iter(undo.restore.iter().filter_map(|(_, pair)| parsed(pair)));
        let pairs = added.iter().zip(&added).chain(earlier.iter().map(|(short, long)| (short, long)));
        catalog.save_short_links(&BTreeMap::from_iter(pairs)).await?;
        self.publish(catalog).await.map(|()| undo.counts())
    }
}

fn keys(records: &[String]) -> impl Iterator<Item = i64> {
    records.iter().filter_map(|record| record.parse().ok())
}
