//! Keeping a post out of an article's embed. It still counts.

use super::choice::terms;
use crate::records::{ArticleId, TweetId};
use crate::service::{Page, Result, Service};
use crate::store::HiddenPost;

impl Service {
    pub async fn hide_post(&self, article: &ArticleId, tweet: &TweetId) -> Result<()> {
        let key = self.article(article).await?.key;
        let text = self.tweet(tweet).await?.text;
        self.store.hide_post(key, tweet, &self.compute(move || terms(&text)).await?).await?;
        self.embeds.outdate();
        Ok(())
    }

    pub async fn unhide_post(&self, article: &ArticleId, tweet: &TweetId) -> Result<()> {
        self.store.unhide_post(self.article(article).await?.key, tweet).await?;
        self.embeds.outdate();
        Ok(())
    }

    pub async fn hidden_posts(
        self,
        article: ArticleId,
        after: Option<TweetId>,
        limit: usize,
    ) -> Result<Page<HiddenPost, TweetId>> {
        let posts = self.store.hidden_posts(self.article(&article).await?.key, after.as_ref(), limit).await?;
        Ok(posts.into_iter().map(|post| (post.tweet.clone(), post)).map(|(id, post)| (post, id)).collect())
    }
}
