//! Stories: keeping articles grouped by event as they come and go, and an editor's moves. `docs/stories.md` explains.

pub mod grouping;
pub mod routes;
pub mod sql;

use std::sync::Arc;

use newsecho_core::records::ArticleId;
use newsecho_core::stories::StoryId;

use self::sql::StoryWriter;
use crate::articles::Articles;
use crate::articles::details::ArticleDetail;
use crate::runtime::{Changes, Database, Error, Result, Runtime, codes};

pub fn unknown_story(id: StoryId) -> Error {
    Error::new(codes::UNKNOWN_STORY, format!("there is no story {}: GET /stories lists them", id.0))
}

pub struct Stories {
    db: Database,
    changes: Changes,
    articles: Arc<Articles>,
}

impl Stories {
    pub fn new(runtime: &Runtime, articles: &Arc<Articles>) -> Arc<Self> {
        Arc::new(Self {
            db: runtime.db.clone(),
            changes: runtime.changes.clone(),
            articles: articles.clone(),
        })
    }

    pub fn start_work(self: &Arc<Self>, runtime: &Runtime) {
        runtime.tasks.work("grouping articles", self, |progress| progress.newest_regroup, Self::regroup);
    }

    /// Without `story`, the article gets one of its own. It stays there whatever else arrives.
    pub async fn move_article(&self, id: &ArticleId, story: Option<StoryId>) -> Result<ArticleDetail> {
        let (article, mut writer) = (self.articles.article(id).await?, StoryWriter::open(&self.db).await?);
        let story = match story {
            Some(story) => {
                sql::current_id(&mut *writer.transaction, story).await?.ok_or_else(|| unknown_story(story))?
            }
            None => writer.new_id(),
        };
        writer.pin(article.key, story).await?;
        let mut catalog = writer.into_catalog().await?;
        catalog.regroup(&[article.key]).await?;
        catalog.publish(&self.changes).await?;
        self.articles.detail_of(article).await
    }

    pub async fn release_article(&self, id: &ArticleId) -> Result<()> {
        let (article, mut writer) = (self.articles.article(id).await?, StoryWriter::open(&self.db).await?);
        writer.unpin(article.key).await?;
        let mut catalog = writer.into_catalog().await?;
        catalog.regroup(&[article.key]).await?;
        Ok(catalog.publish(&self.changes).await?)
    }
}
