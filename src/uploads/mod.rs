//! Listing recent uploads, and taking one back.

pub mod routes;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use newsecho_core::links::CanonicalUrl;
use newsecho_core::records::{Article, ArticleKey};

use crate::articles::sql::Catalog;
use crate::http::Page;
use crate::ingest::sql::{UploadState, UploadSummary};
use crate::ingest::{self, Undone, UploadId, UploadKind};
use crate::runtime::{Again, Changes, Database, Error, Result, Runtime, codes};
use crate::tweets::{self, Tweets};
use crate::{follows, links, trends};

pub struct Uploads {
    db: Database,
    changes: Changes,
    tweets: Arc<Tweets>,
}

impl Uploads {
    pub fn new(runtime: &Runtime, tweets: &Arc<Tweets>) -> Arc<Self> {
        Arc::new(Self { db: runtime.db.clone(), changes: runtime.changes.clone(), tweets: tweets.clone() })
    }

    pub fn start_work(&self, runtime: &Runtime) {
        runtime.tasks.work(
            "forgetting old uploads",
            &self.db,
            |_| (),
            |db| async move {
                Ok(ingest::sql::prune_uploads(&db).await.map(|()| Again::Within(Duration::from_mins(1)))?)
            },
        );
    }

    pub async fn recent_uploads(
        self: Arc<Self>,
        after: Option<UploadId>,
        limit: usize,
    ) -> Result<Page<UploadSummary, UploadId>> {
        let newest = UploadId(after.map_or(i64::MAX, |after| after.0.saturating_sub(1)));
        let uploads = ingest::sql::uploads(&self.db, newest, limit).await?;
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
        ingest::sql::uploads(&self.db, key, 1)
            .await?
            .pop()
            .filter(|upload| upload.key == key)
            .ok_or_else(unknown)
    }

    /// It works in several transactions. If it is cut short, asking again finishes it.
    pub async fn take_back(&self, id: &str) -> Result<Undone> {
        let (UploadSummary { key, kind, state, .. }, mut total) =
            (self.recent_upload(id).await?, Undone::default());
        if kind == UploadKind::Tweets && state != UploadState::TakenBack {
            tweets::sql::list_added_tweets(&self.db, key).await?;
        }
        loop {
            let undone = match kind {
                UploadKind::Tweets => tweets::sql::take_back_tweets(&self.db, key).await?,
                UploadKind::Articles => self.take_back_articles(key).await?,
                UploadKind::ShortLinks => self.take_back_short_links(key).await?,
                UploadKind::LabelledTrends => trends::sql::take_back_labelled_trends(&self.db, key).await?,
                UploadKind::Follows => follows::sql::take_back_follows(&self.db, key).await?,
            };
            if undone == Undone::default() {
                break;
            }
            total.removed += undone.removed;
            total.restored += undone.restored;
            total.kept += undone.kept;
        }
        ingest::sql::note_taken_back(&self.db, key).await?;
        self.tweets.announce_removal();
        Ok(total)
    }

    async fn take_back_articles(&self, upload: UploadId) -> Result<Undone> {
        let mut catalog = Catalog::open(&self.db).await?;
        let undo = catalog.withdraw_upload::<Article>(upload).await?;
        catalog.delete_articles(&Vec::from_iter(keys(&undo.remove).map(ArticleKey))).await?;
        catalog.restore_articles(&Vec::from_iter(undo.restore.iter().map(|(_, article)| article))).await?;
        catalog.publish(&self.changes).await?;
        Ok(undo.counts())
    }

    async fn take_back_short_links(&self, upload: UploadId) -> Result<Undone> {
        let mut catalog = Catalog::open(&self.db).await?;
        let undo = catalog.withdraw_upload::<[String; 2]>(upload).await?;
        let added = links::sql::short_links_by_key(&mut catalog, &Vec::from_iter(keys(&undo.remove))).await?;
        let parsed =
            |[short, long]: &[String; 2]| CanonicalUrl::parse(short).ok().zip(CanonicalUrl::parse(long).ok());
        let earlier = Vec::from_iter(undo.restore.iter().filter_map(|(_, pair)| parsed(pair)));
        let pairs = added.iter().zip(&added).chain(earlier.iter().map(|(short, long)| (short, long)));
        links::sql::save_short_links(&mut catalog, &BTreeMap::from_iter(pairs)).await?;
        catalog.publish(&self.changes).await?;
        Ok(undo.counts())
    }
}

fn keys(records: &[String]) -> impl Iterator<Item = i64> {
    records.iter().filter_map(|record| record.parse().ok())
}
