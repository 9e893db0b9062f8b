//! Deleting tweets: one, an account's worth, or those that a stream's notices name.

use newsecho_core::corpus::AuthorKey;
use newsecho_core::formats::Notice;
use newsecho_core::records::{Tombstone, TweetId, local_part};
use rustc_hash::FxHashSet;

use super::accounts::AccountName;
use super::{Tweets, sql, unknown_tweet};
use crate::ingest::UploadId;
use crate::runtime::{Error, Result, codes};

pub const MAX_DELETED_IDS: usize = 100_000;

impl Tweets {
    pub async fn delete_tweet(&self, id: TweetId, keep_retweets: bool) -> Result<()> {
        if !sql::is_stored_anywhere(&self.db, id.as_str()).await? {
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
    pub async fn obey(&self, notices: Vec<Notice>, upload: Option<UploadId>) -> Result<u64> {
        let (mut deleted, mut withheld, mut edited, mut closed) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for notice in &notices {
            match notice {
                Notice::Deleted(id) => deleted.push(id.to_string()),
                Notice::Withheld(id) => withheld.push(id.as_str()),
                Notice::Edited { earlier, later } => edited.push((earlier.as_str(), later.as_str())),
                Notice::AccountDeleted(did) => closed.push(did.as_str()),
            }
        }
        if !withheld.is_empty() {
            sql::restrict_tweets(&self.db, &withheld).await?;
            self.announce_removal();
        }
        if !edited.is_empty() {
            sql::remove_edited(&self.db, &edited, upload).await?;
            self.announce_removal();
        }
        let mut authors = Vec::new();
        if !closed.is_empty() {
            sql::close_accounts(&self.db, &closed).await?;
            let posts = self.authorships(&[], &closed).await?;
            authors.extend(posts.iter().filter_map(|post| AuthorKey::of_byline(post.byline())));
            deleted.extend(posts.into_iter().map(|post| post.id));
        }
        if deleted.is_empty() { Ok(0) } else { self.erase(deleted, &authors, false).await }
    }

    /// Each id is barred before its retweets are looked for, so that none can slip in between.
    pub(super) async fn erase(
        &self,
        mut found: Vec<String>,
        authors: &[AuthorKey],
        keep_retweets: bool,
    ) -> Result<u64> {
        let mut all = FxHashSet::default();
        loop {
            found.retain(|id| all.insert(id.clone()));
            let ids = Vec::from_iter(found.iter().map(String::as_str));
            if ids.is_empty() {
                break;
            }
            let stored = sql::bar_tweets(&self.db, &ids).await?;
            if keep_retweets {
                break;
            }
            let tombstones = FxHashSet::from_iter(stored.iter().map(Tombstone::of));
            let handles =
                Vec::from_iter(stored.iter().filter_map(|tweet| tweet.author.as_deref()).map(local_part));
            let mut copies = sql::crediting(&self.db, &handles).await?;
            copies.retain(|copy| {
                Tombstone::of_credited(copy).is_some_and(|original| tombstones.contains(&original))
            });
            found = sql::retweet_ids(&self.db, &ids).await?;
            found.extend(copies.iter().map(|copy| copy.id.to_string()));
        }
        let ids = Vec::from_iter(all.iter().map(String::as_str));
        let deleted = sql::remove_from_trends(&self.db, &ids, authors).await?
            + sql::delete_tweets(&self.db, &ids).await?;
        self.announce_removal();
        Ok(deleted)
    }
}
