//! The tweets behind an article's counts.

use std::sync::Arc;

use newsecho_core::records::{ArticleId, PostType, Tweet};
use serde::Serialize;
use utoipa::ToSchema;

use super::Popularity;
use super::sql::{self, ListedMatch, MatchFilter, MatchPosition};
use crate::counting::sql::Kind;
use crate::http::Page;
use crate::runtime::Result;

#[derive(Serialize, ToSchema)]
pub struct CountedTweet {
    #[serde(flatten)]
    pub tweet: Tweet,
    pub post_type: PostType,
    pub kind: Kind,
    /// For a retweet, its original's. Null while the article has no text.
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
        let listed =
            sql::matches(&self.db, self.articles.article(&id).await?.key, filter, after, limit).await?;
        let item = |ListedMatch { tweet, linked, marked, score, position }| {
            let kind = if linked { Kind::Linked } else { Kind::Related };
            (CountedTweet { post_type: tweet.post_type(), tweet, kind, score, marked }, position)
        };
        Ok(listed.into_iter().map(item).collect())
    }
}
