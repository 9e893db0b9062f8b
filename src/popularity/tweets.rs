//! The tweets behind an article's counts.

use std::sync::Arc;

use newsecho_core::matching::verdict::Kind;
use newsecho_core::records::{ArticleId, PostType, Tweet};
use serde::Serialize;
use utoipa::ToSchema;

use super::Popularity;
use super::sql::{self, ListedMatch, MatchFilter, MatchPosition};
use crate::counting::sql::StoryPosts;
use crate::http::Page;
use crate::runtime::Result;

#[derive(Serialize, ToSchema)]
pub struct CountedTweet {
    #[serde(flatten)]
    pub tweet: Tweet,
    pub post_type: PostType,
    pub kind: Kind,
    /// What it counted by, and for a retweet its original's. Null while the article has no text, and for a tweet
    /// that only another article of the story found.
    pub score: Option<f32>,
    /// A user has labelled it relevant.
    pub marked: bool,
}

impl Popularity {
    pub async fn counted_tweets(
        self: Arc<Self>,
        id: ArticleId,
        filter: MatchFilter,
        after: Option<MatchPosition>,
        limit: usize,
    ) -> Result<Page<CountedTweet, MatchPosition>> {
        let article = self.articles.article(&id).await?;
        let story = StoryPosts { article: article.key, window: self.articles.windows(&[&article]).await?[0] };
        let listed = sql::matches(&self.db, story, filter, after, limit).await?;
        let item = |ListedMatch { tweet, kind, marked, score, position }| {
            (CountedTweet { post_type: tweet.post_type(), tweet, kind, score, marked }, position)
        };
        Ok(listed.into_iter().map(item).collect())
    }
}
