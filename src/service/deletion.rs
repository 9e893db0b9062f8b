//! Deleting tweets: one, an account's worth, or those that a stream's notices name.

use rustc_hash::FxHashSet;

use super::accounts::AccountName;
use super::tweets::unknown_tweet;
use super::{Error, Result, Service, codes};
use crate::corpus::AuthorKey;
use crate::formats::Notice;
use crate::records::{Tombstone, TweetId, local_part};

pub(super) const MAX_DELETED_IDS: usize = 100_000;

impl Service {
    pub async fn delete_tweet(&self, id: TweetId, keep_retweets: bool) -> Result<()> {
        if !self.store.is_stored_anywhere(id.as_str()).await? {
            return Err(unknown_tweet(id.as_str()));
        }
        self.erase(vec![id.to_string()], &[], keep_retweets).await.map(drop)
    }

    /// Deletes the tweets with these ids, those by this account, and the retweets that repeat their text.
    /// Returns how many there were.
    pub async fn delete_tweets(
        &self,
        ids: &[TweetId],
        name: AccountName,
        keep_retweets: bool,
    ) -> Result<u64> {
        Error::unless_at_most(MAX_DELETED_IDS, ids.len(), "ids")?;
        let (mut ids, mut authors) = (Vec::from_iter(ids.iter().map(TweetId::to_string)), Vec::new());
        if name.author.is_some() || name.author_id.is_some() {
            let account = self.account(&name).await?;
            authors = account.keys();
            ids.extend(account.posts);
            ids.extend(account.credits.into_iter().filter(|_| !keep_retweets));
        } else if name.platform.is_some() {
            return Err(Error::new(codes::INVALID_FIELD, "`platform` needs an `author` or an `author_id`"));
        }
        self.erase(ids, &authors, keep_retweets).await
    }

    /// Returns how many tweets it deleted.
    pub(super) async fn obey(&self, notices: Vec<Notice>) -> Result<u64> {
        let (mut deleted, mut withheld, mut closed) = (Vec::new(), Vec::new(), Vec::new());
        for notice in &notices {
            match notice {
                Notice::Deleted(id) => deleted.push(id.to_string()),
                Notice::Withheld(id) => withheld.push(id.as_str()),
                Notice::AccountDeleted(did) => closed.push(did.as_str()),
            }
        }
        if !withheld.is_empty() {
            self.store.restrict_tweets(&withheld).await?;
        }
        let mut authors = Vec::new();
        if !closed.is_empty() {
            self.store.close_accounts(&closed).await?;
            let posts = self.store.authorships(&[], &closed).await?;
            authors.extend(posts.iter().filter_map(|post| AuthorKey::of_byline(post.byline())));
            deleted.extend(posts.into_iter().map(|post| post.id));
        }
        if deleted.is_empty() { Ok(0) } else { self.erase(deleted, &authors, false).await }
    }

    /// Each id is barred before its retweets are looked for, so that none can slip in between.
    async fn erase(&self, mut found: Vec<String>, authors: &[AuthorKey], keep_retweets: bool) -> Result<u64> {
        let mut all = FxHashSet::default();
        loop {
            found.retain(|id| all.insert(id.clone()));
            let ids = Vec::from_iter(found.iter().map(String::as_str));
            if ids.is_empty() {
                break;
            }
            let stored = self.store.bar_tweets(&ids).await?;
            if keep_retweets {
                break;
            }
            let tombstones = FxHashSet::from_iter(stored.iter().map(Tombstone::of));
            let handles =
                Vec::from_iter(stored.iter().filter_map(|tweet| tweet.author.as_deref()).map(local_part));
            let mut copies = self.store.crediting(&handles).await?;
            copies.retain(|copy| {
                Tombstone::of_credited(copy).is_some_and(|original| tombstones.contains(&original))
            });
            found = self.store.retweet_ids(&ids).await?;
            found.extend(copies.iter().map(|copy| copy.id.to_string()));
        }
        let ids = Vec::from_iter(all.iter().map(String::as_str));
        let deleted = self.store.unteach(&ids, authors).await? + self.store.delete_tweets(&ids).await?;
        self.embeds.outdate();
        self.changed.notify_waiters();
        Ok(deleted)
    }
}
