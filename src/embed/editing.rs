//! Featuring a post in an article's embed, or hiding it. Neither changes what counts.

use std::sync::Arc;

use newsecho_core::records::{ArticleId, TweetId};

use super::choice::terms;
use super::post::PublicPost;
use super::sql::{self, FeaturedPost, HiddenPost};
use super::{Embeds, MAX_POSTS};
use crate::http::Page;
use crate::runtime::{Error, Result, codes};

impl Embeds {
    pub async fn feature_post(&self, article: &ArticleId, tweet: &TweetId) -> Result<()> {
        let key = self.articles.article(article).await?.key;
        let refusal = |cause: &str| Err(Error::new(codes::CANNOT_FEATURE, cause));
        if PublicPost::new(self.tweets.tweet(tweet).await?, None).is_none() {
            return refusal("the post is restricted or a repost, and is never shown in public");
        }
        if sql::candidates(&self.db, key, &[tweet.to_string()]).await?.is_empty() {
            return refusal(
                "the post is hidden, or does not count for the article: show it again, or label it relevant",
            );
        }
        let featured = sql::featured_posts(&self.db, key).await?;
        if featured.iter().filter(|post| post.tweet != tweet.as_str()).count() >= MAX_POSTS {
            return refusal(&format!("an article has at most {MAX_POSTS} featured posts: remove one first"));
        }
        sql::feature_post(&self.db, key, tweet).await?;
        self.replies.clear();
        Ok(())
    }

    pub async fn unfeature_post(&self, article: &ArticleId, tweet: &TweetId) -> Result<()> {
        sql::unfeature_post(&self.db, self.articles.article(article).await?.key, tweet).await?;
        self.replies.clear();
        Ok(())
    }

    pub async fn featured_posts(&self, article: &ArticleId) -> Result<Vec<FeaturedPost>> {
        Ok(sql::featured_posts(&self.db, self.articles.article(article).await?.key).await?)
    }

    pub async fn hide_post(&self, article: &ArticleId, tweet: &TweetId) -> Result<()> {
        let key = self.articles.article(article).await?.key;
        let text = self.tweets.tweet(tweet).await?.text;
        sql::hide_post(&self.db, key, tweet, &self.admission.compute(move || terms(&text)).await?).await?;
        self.replies.clear();
        Ok(())
    }

    pub async fn unhide_post(&self, article: &ArticleId, tweet: &TweetId) -> Result<()> {
        sql::unhide_post(&self.db, self.articles.article(article).await?.key, tweet).await?;
        self.replies.clear();
        Ok(())
    }

    pub async fn hidden_posts(
        self: Arc<Self>,
        article: ArticleId,
        after: Option<TweetId>,
        limit: usize,
    ) -> Result<Page<HiddenPost, TweetId>> {
        let posts =
            sql::hidden_posts(&self.db, self.articles.article(&article).await?.key, after.as_ref(), limit)
                .await?;
        Ok(posts.into_iter().map(|post| (post.tweet.clone(), post)).map(|(id, post)| (post, id)).collect())
    }
}
