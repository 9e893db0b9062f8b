//! A story's counts.

use std::sync::Arc;

use newsecho_core::records::{Period, Time};
use newsecho_core::stories::StoryId;
use serde::Serialize;
use utoipa::ToSchema;

use super::{Popularity, sql};
use crate::counting::sql::StoryPosts;
use crate::http::Page;
use crate::runtime::Result;
use crate::stories::sql::current_id;
use crate::stories::unknown_story;

#[derive(Serialize, ToSchema)]
pub struct Story {
    pub id: StoryId,
    /// That of the first of `articles` that has one.
    pub title: Option<String>,
    /// When its first article was.
    #[schema(value_type = Option<String>, format = DateTime)]
    pub published_at: Option<Time>,
    /// Their ids, the most talked about first.
    pub articles: Vec<String>,
    /// Those of them that an editor put there.
    pub pinned: Vec<String>,
    /// The tweets that its articles found, of any kind, each once.
    pub total: i64,
    /// How many of them link one of its articles.
    pub linked: i64,
}

impl Popularity {
    pub async fn stories(
        self: Arc<Self>,
        period: Period,
        after: Option<StoryId>,
        limit: usize,
    ) -> Result<Page<Story, StoryId>> {
        let stories =
            sql::stories(&self.db, after.map_or(i64::MAX, |id| id.0.saturating_sub(1)), period, limit)
                .await?;
        Ok(stories.into_iter().map(|story| (story.id, story)).map(|(id, story)| (story, id)).collect())
    }

    pub async fn story(&self, id: StoryId, period: Period) -> Result<Story> {
        let current = current_id(&self.db, id).await?.ok_or_else(|| unknown_story(id))?;
        let story = sql::stories(&self.db, current.0, period, 1).await?.pop();
        story.filter(|story| story.id == current).ok_or_else(|| unknown_story(id))
    }

    /// How many tweets an article lists under `story`.
    pub async fn story_count(&self, posts: StoryPosts, period: Period) -> Result<usize> {
        let basis = (posts, posts.stamp(&self.db).await?, self.changes.latest().revision);
        let count = |_| async { Ok(posts.count(&self.db, period).await? as usize) };
        self.story_counts.get(&(posts.article, period), basis, count).await
    }
}
