//! The tweets behind an article's counts.

use std::sync::Arc;

use newsecho_core::corpus::{Doc, TweetKey};
use newsecho_core::matching::verdict::Kind;
use newsecho_core::records::{ArticleId, PostType, Tweet};
use rustc_hash::FxHashMap;
use serde::Serialize;
use utoipa::ToSchema;

use super::Popularity;
use super::sql::{self, ListedMatch, MatchFilter, MatchPosition};
use crate::counting::sql::StoryPosts;
use crate::http::Page;
use crate::runtime::Result;

const FOLDED_AT_ONCE: usize = 250;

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
    /// With `fold`: how many of its retweets were left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retweets: Option<usize>,
}

impl Popularity {
    pub async fn counted_tweets(
        self: Arc<Self>,
        id: ArticleId,
        filter: MatchFilter,
        mut after: Option<MatchPosition>,
        limit: usize,
    ) -> Result<Page<CountedTweet, MatchPosition>> {
        let article = self.articles.article(&id).await?;
        let story = StoryPosts { article: article.key, window: self.articles.windows(&[&article]).await?[0] };
        let item = |ListedMatch { tweet, kind, marked, score, position }, retweets| {
            (CountedTweet { post_type: tweet.post_type(), tweet, kind, score, marked, retweets }, position)
        };
        if !filter.is_folded {
            return Ok(sql::matches(&self.db, story, &filter, after, limit)
                .await?
                .into_iter()
                .map(|listed| item(listed, None))
                .collect());
        }
        let (corpus, tallies) = (self.tweets.corpus().await?, self.tallies(article.key).await?);
        let is_linked = FxHashMap::from_iter(tallies.tweets.iter().map(|tally| (tally.key, tally.linked)));
        let is_under = |retweet: Doc, original: Doc| {
            [retweet, original].iter().all(|doc| filter.selection.period.selects(doc.time()))
                && is_linked.get(&retweet.key()) == is_linked.get(&original.key())
                && retweet.language() == original.language()
        };
        let mut page = Vec::new();
        loop {
            let listed = sql::matches(&self.db, story, &filter, after, FOLDED_AT_ONCE).await?;
            after = listed.get(FOLDED_AT_ONCE - 1).map(|last| last.position.clone());
            for listed in listed {
                let doc = corpus.find(TweetKey::of(listed.tweet.id.as_str()));
                if page.len() < limit
                    && !doc.is_some_and(|doc| {
                        corpus.original_of(doc).is_some_and(|original| is_under(doc, original))
                    })
                {
                    let retweets = doc.map(|doc| {
                        corpus.retweets_of(doc.key()).filter(|&retweet| is_under(retweet, doc)).count()
                    });
                    page.push(item(listed, retweets));
                }
            }
            if after.is_none() || page.len() == limit {
                return Ok(page);
            }
        }
    }
}
