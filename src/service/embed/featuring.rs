//! Putting a post first in an article's embed. A label says that a post is relevant, not that it is fit to lead.

use super::{MAX_POSTS, PublicPost};
use crate::records::{ArticleId, TweetId};
use crate::service::{Error, Result, Service, codes};
use crate::store::FeaturedPost;

impl Service {
    pub async fn feature_post(&self, article: &ArticleId, tweet: &TweetId) -> Result<()> {
        let key = self.article(article).await?.key;
        let refusal = |cause: &str| Err(Error::new(codes::CANNOT_FEATURE, cause));
        if PublicPost::new(self.tweet(tweet).await?, None).is_none() {
            return refusal("the post is restricted or a repost, and is never shown in public");
        }
        if self.store.candidates(key, &[tweet.to_string()]).await?.is_empty() {
            return refusal(
                "the post is hidden, or does not count for the article: show it again, or mark it relevant",
            );
        }
        let featured = self.store.featured_posts(key).await?;
        if featured.iter().filter(|post| post.tweet != tweet.as_str()).count() >= MAX_POSTS {
            return refusal(&format!("an article has at most {MAX_POSTS} featured posts: remove one first"));
        }
        self.store.feature_post(key, tweet).await?;
        self.embeds.outdate();
        Ok(())
    }

    pub async fn unfeature_post(&self, article: &ArticleId, tweet: &TweetId) -> Result<()> {
        self.store.unfeature_post(self.article(article).await?.key, tweet).await?;
        self.embeds.outdate();
        Ok(())
    }

    pub async fn featured_posts(&self, article: &ArticleId) -> Result<Vec<FeaturedPost>> {
        Ok(self.store.featured_posts(self.article(article).await?.key).await?)
    }
}
