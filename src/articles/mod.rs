//! Articles: registering and reading them, their addresses, and fetching them from pages and feeds.

pub mod details;
pub mod directory;
pub mod feed_polls;
pub mod feeds;
pub mod link_map;
pub mod pages;
pub mod params;
pub mod registration;
pub mod routes;
pub mod saving;
pub mod sql;
pub mod submission;

use std::sync::Arc;

use newsecho_core::links::{CanonicalUrl, Shorteners};
use newsecho_core::records::{Article, ArticleId};

use self::directory::Directory;
use self::sql::{FEED_JOB, PAGE_JOB};
use crate::runtime::{
    Admission, Cache, Changes, Database, Error, Fetcher, Kept, Result, Runtime, codes, queue,
};

pub fn unknown_article(name: &str) -> Error {
    let name = &name[..name.floor_char_boundary(200)];
    Error::new(
        codes::UNKNOWN_ARTICLE,
        format!("there is no article `{name}`: register it with POST /articles"),
    )
}

pub struct Articles {
    db: Database,
    changes: Changes,
    admission: Admission,
    fetcher: Fetcher,
    shorteners: Arc<Shorteners>,
    /// By the catalog's revision.
    directory: Cache<(), i64, Arc<Directory>>,
}

impl Articles {
    pub fn new(runtime: &Runtime, shorteners: Shorteners) -> Arc<Self> {
        Arc::new(Self {
            db: runtime.db.clone(),
            changes: runtime.changes.clone(),
            admission: runtime.admission.clone(),
            fetcher: runtime.fetcher.clone(),
            shorteners: Arc::new(shorteners),
            directory: Cache::new(1),
        })
    }

    pub fn start_work(self: &Arc<Self>, runtime: &Runtime) {
        queue::serve(runtime, &PAGE_JOB, self, Self::fetch_page);
        queue::serve(runtime, &FEED_JOB, self, Self::poll_feed);
    }

    /// As of now.
    pub async fn directory(&self) -> Result<Arc<Directory>> {
        let (revision, deleted) = sql::catalog_history(&self.db).await?;
        let update = |last: Option<Kept<i64, Arc<Directory>>>| async move {
            let last = last.map_or_else(
                || Arc::new(Directory::empty(self.shorteners.clone())),
                |last| last.value.clone(),
            );
            Ok(Arc::new(last.updated(&self.db, revision, deleted).await?))
        };
        self.directory.get_if(&(), revision, |entry, &wanted| entry.basis >= wanted, update).await
    }

    pub async fn article(&self, id: &ArticleId) -> Result<Article> {
        sql::article(&self.db, id).await?.ok_or_else(|| unknown_article(id.as_str()))
    }

    /// By its id, or else by its address.
    pub async fn article_named(&self, name: &str) -> Result<Article> {
        if let Ok(id) = ArticleId::new(name)
            && let Some(article) = sql::article(&self.db, &id).await?
        {
            return Ok(article);
        }
        let url = CanonicalUrl::parse(name).map_err(|_| unknown_article(name))?;
        sql::article_at(&self.db, url.key()).await?.ok_or_else(|| unknown_article(name))
    }
}
