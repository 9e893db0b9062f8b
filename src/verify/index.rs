//! This server's index of the articles.

use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard};

use newsecho_core::learn::encoder::EncoderId;
use newsecho_core::verify::{Document, Index};
use tokio::task::spawn_blocking;

use crate::classifiers;
use crate::classifiers::sql::ArticleProgress;
use crate::runtime::{Database, Result};

const READ_AT_ONCE: usize = 1000;

#[derive(Default)]
pub struct ClaimIndex(RwLock<Index>);

impl ClaimIndex {
    pub fn read(&self) -> RwLockReadGuard<'_, Index> {
        self.0.read().unwrap_or_else(PoisonError::into_inner)
    }

    pub async fn update(
        self: &Arc<Self>,
        db: &Database,
        encoder: Option<EncoderId>,
        since: ArticleProgress,
        now: ArticleProgress,
    ) -> Result<()> {
        for keys in classifiers::sql::articles_changed(db, since).await?.chunks(READ_AT_ONCE) {
            let articles = classifiers::sql::embedded_articles(db, keys, encoder).await?;
            let insert = |index: &mut Index| {
                for (article, embedding) in articles {
                    index.insert(Document::new(
                        article.key.0,
                        article.title(),
                        article.body(),
                        article.language(),
                        embedding,
                    ));
                }
            };
            self.edit(insert).await?;
        }
        // A deletion leaves no trace but the count.
        if self.edit(|index| index.size()).await? as i64 != now.articles {
            let all = classifiers::sql::articles_changed(db, ArticleProgress::default()).await?;
            self.edit(move |index| index.keep_only(&all.iter().map(|key| key.0).collect())).await?;
        }
        Ok(())
    }

    async fn edit<T: Send + 'static>(
        self: &Arc<Self>,
        edit: impl FnOnce(&mut Index) -> T + Send + 'static,
    ) -> Result<T> {
        let index = self.clone();
        Ok(spawn_blocking(move || edit(&mut index.0.write().unwrap_or_else(PoisonError::into_inner))).await?)
    }
}
