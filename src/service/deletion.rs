//! Deleting tweets, one or an account's worth.

use super::tweets::unknown_tweet;
use super::{Error, Result, Service};
use crate::records::TweetId;

const MAX_DELETED_IDS: usize = 100_000;

impl Service {
    pub async fn delete_tweet(&self, id: TweetId) -> Result<()> {
        let deleted = self.erase(&[id.to_string()], &[]).await?;
        if deleted == 0 { Err(unknown_tweet(id.as_str())) } else { Ok(()) }
    }

    /// Deletes the tweets with these ids, those by this author, and the retweets that repeat their text.
    /// Returns how many there were.
    pub async fn delete_tweets(
        &self,
        ids: &[TweetId],
        author: Option<&str>,
        keep_retweets: bool,
    ) -> Result<u64> {
        Error::unless_at_most(MAX_DELETED_IDS, ids.len(), "ids")?;
        let mut ids: Vec<_> = ids.iter().map(TweetId::to_string).collect();
        // A list of deletions may come before the tweets that it names.
        self.store.bar_tweets(&ids).await?;
        let names = match author {
            Some(author) => self.store.names_of(author.trim_start_matches('@')).await?,
            None => Vec::new(),
        };
        ids.extend(self.store.tweet_ids_by(&names).await?);
        if !keep_retweets {
            ids.extend(self.store.retweet_ids(&ids, &names).await?);
        }
        self.erase(&ids, &names).await
    }

    async fn erase(&self, ids: &[String], names: &[String]) -> Result<u64> {
        let deleted = self.store.unteach(ids, names).await? + self.store.delete_tweets(ids, true).await?;
        self.embeds.outdate();
        self.changed.notify_waiters();
        Ok(deleted)
    }
}
