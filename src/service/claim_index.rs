//! This process's index of the articles, made when a claim is first verified and kept up from then on.

use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard};

use tokio::sync::Mutex;
use tokio::task::spawn_blocking;

use super::texts::language_of;
use super::{Result, Service};
use crate::learn::encoder::EncoderId;
use crate::store::ArticleProgress;
use crate::verify::{Document, Index};

const PAGE: usize = 1000;

#[derive(Default)]
pub(super) struct ClaimIndex {
    index: Arc<RwLock<Index>>,
    /// What the index holds: the articles as of then, with the vectors of that encoder.
    known: Mutex<(ArticleProgress, Option<EncoderId>)>,
}

impl ClaimIndex {
    pub fn read(&self) -> RwLockReadGuard<'_, Index> {
        self.index.read().unwrap_or_else(PoisonError::into_inner)
    }

    async fn edit<T: Send + 'static>(
        &self,
        edit: impl FnOnce(&mut Index) -> T + Send + 'static,
    ) -> Result<T> {
        let index = self.index.clone();
        Ok(spawn_blocking(move || edit(&mut index.write().unwrap_or_else(PoisonError::into_inner))).await?)
    }
}

impl Service {
    /// Afterwards the index has every article that had been acknowledged.
    pub(super) async fn update_claim_index(self) -> Result<()> {
        let mut known = self.claim_index.known.lock().await;
        let encoder = self.encoder.load().encoder.as_ref().map(|encoder| encoder.id());
        let now = self.store.article_progress().await?;
        if *known == (now, encoder) {
            return Ok(());
        }
        // A revision that went back means that the database was restored.
        let starts_over = known.1 != encoder || now.revision < known.0.revision;
        let since = if starts_over { ArticleProgress::default() } else { known.0 };
        for keys in self.store.articles_changed(since).await?.chunks(PAGE) {
            let articles = self.store.embedded_articles(keys, encoder).await?;
            let insert = |index: &mut Index| {
                for (article, embedding) in articles {
                    let language = language_of(&article);
                    index.insert(Document::new(
                        article.key.0,
                        article.title(),
                        article.body(),
                        language,
                        embedding,
                    ));
                }
            };
            self.claim_index.edit(insert).await?;
        }
        // A deletion leaves no trace but the count.
        if self.claim_index.edit(|index| index.size()).await? as i64 != now.articles {
            let all = self.store.articles_changed(ArticleProgress::default()).await?;
            self.claim_index
                .edit(move |index| index.keep_only(&all.iter().map(|key| key.0).collect()))
                .await?;
        }
        *known = (now, encoder);
        Ok(())
    }
}
