//! A story's counts.

use std::collections::BTreeSet;
use std::sync::Arc;

use newsecho_core::records::{ArticleId, Headline, Period, Time};
use newsecho_core::stories::StoryId;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Popularity, sql};
use crate::articles::sql::ArticleFilter;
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
    /// The articles again, each with its own tweets.
    pub members: Vec<Member>,
    /// The article that most tweets link. Null if none is linked.
    pub lead: Option<ArticleId>,
    /// The article whose own news most tweets talk about without a link. Null if none has any.
    pub angle: Option<ArticleId>,
}

#[derive(Serialize, ToSchema)]
#[schema(as = StoryMember)]
pub struct Member {
    #[serde(flatten)]
    pub headline: Headline,
    #[serde(skip)]
    pub story: i64,
    #[serde(skip)]
    pub pinned: bool,
    pub linked: i64,
    pub related: i64,
}

#[derive(Debug, Clone, Copy, Default, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum StoryOrder {
    #[default]
    Newest,
    /// The most tweets in the period first, among the 500 stories that have most at any time. Those with none are left out.
    Total,
}

const MAX_RANKED: usize = 500;

#[derive(Clone)]
pub struct StoriesRequest {
    pub filter: ArticleFilter,
    pub period: Period,
    pub order: StoryOrder,
}

/// A story's total, where that is the order, and its id.
pub type StoryPosition = (i64, i64);

impl Story {
    fn new(id: i64, members: Vec<Member>, (total, linked): (i64, i64)) -> Self {
        let first_by = |count: fn(&Member) -> i64| {
            let counted = members.iter().filter(|member| count(member) > 0);
            counted.min_by_key(|member| -count(member)).map(|member| member.headline.id.clone())
        };
        let ids = |is_wanted: fn(&&Member) -> bool| {
            members.iter().filter(is_wanted).map(|member| member.headline.id.to_string()).collect()
        };
        Self {
            id: StoryId(id),
            title: members.iter().find_map(|member| member.headline.title.clone()),
            published_at: members.iter().filter_map(|member| member.headline.published_at).min(),
            articles: ids(|_| true),
            pinned: ids(|member| member.pinned),
            total,
            linked,
            lead: first_by(|member| member.linked),
            angle: first_by(|member| member.related),
            members,
        }
    }
}

impl Popularity {
    pub async fn stories(
        self: Arc<Self>,
        StoriesRequest { filter, period, order }: StoriesRequest,
        after: Option<StoryPosition>,
        limit: usize,
    ) -> Result<Page<Story, StoryPosition>> {
        let positions = match order {
            StoryOrder::Newest => {
                let highest = after.map_or(i64::MAX, |(_, id)| id.saturating_sub(1));
                Vec::from_iter(
                    sql::newest_stories(&self.db, &filter, highest, limit)
                        .await?
                        .into_iter()
                        .map(|id| (0, id)),
                )
            }
            StoryOrder::Total => {
                let busiest = sql::busiest_stories(&self.db, &filter, period, MAX_RANKED).await?;
                let totals = sql::story_totals(&self.db, &busiest, period).await?;
                let ranked = BTreeSet::from_iter(totals.into_iter().map(|(id, (total, _))| (total, id)));
                ranked
                    .into_iter()
                    .rev()
                    .filter(|&position| after.is_none_or(|after| position < after))
                    .take(limit)
                    .collect()
            }
        };
        let mut stories =
            self.read_stories(&Vec::from_iter(positions.iter().map(|position| position.1)), period).await?;
        Ok(positions
            .into_iter()
            .filter_map(|position| Some((stories.remove(&position.1)?, position)))
            .collect())
    }

    pub async fn story(&self, id: StoryId, period: Period) -> Result<Story> {
        let current = current_id(&self.db, id).await?.ok_or_else(|| unknown_story(id))?;
        self.read_stories(&[current.0], period).await?.remove(&current.0).ok_or_else(|| unknown_story(id))
    }

    async fn read_stories(&self, ids: &[i64], period: Period) -> Result<FxHashMap<i64, Story>> {
        let (totals, mut members) =
            (sql::story_totals(&self.db, ids, period).await?, FxHashMap::<_, Vec<_>>::default());
        for member in sql::story_members(&self.db, ids, period).await? {
            members.entry(member.story).or_default().push(member);
        }
        let story =
            |(id, members)| (id, Story::new(id, members, totals.get(&id).copied().unwrap_or_default()));
        Ok(members.into_iter().map(story).collect())
    }

    /// How many tweets an article lists under `story`.
    pub async fn story_count(&self, posts: StoryPosts, period: Period) -> Result<usize> {
        let basis = (posts, posts.stamp(&self.db).await?, self.changes.latest().revision);
        let count = |_| async { Ok(posts.count(&self.db, period).await? as usize) };
        self.story_counts.get(&(posts.article, period), basis, count).await
    }
}
