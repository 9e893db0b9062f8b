//! Saving and deleting the posts of a source.

use std::sync::Arc;

use newsecho_core::records::collision::Origin;
use newsecho_core::records::{Tweet, TweetId};
use rustc_hash::FxHashMap;
use sqlx::PgTransaction;

use super::Tweets;
use super::sql::{self, COLLECTED, TweetFile};
use crate::runtime::Result;

impl Tweets {
    /// Commits `transaction`, which was begun with `sql::begin_alone`. `likes` are new ones, of any post.
    pub async fn save_collected(
        &self,
        mut transaction: PgTransaction<'_>,
        mut posts: Vec<Tweet>,
        mut likes: FxHashMap<String, i64>,
    ) -> Result<()> {
        let mut file = TweetFile::new(false);
        if !likes.is_empty() {
            let (ids, numbers): (Vec<_>, Vec<i64>) =
                likes.iter().map(|(id, number)| (id.as_str(), number)).unzip();
            file.liked = sql::add_likes(&mut transaction, &ids, &numbers).await?;
            for stored in &file.liked {
                likes.remove(stored);
            }
            for post in &mut posts {
                post.engagement.likes =
                    likes.get(post.id.as_str()).map(|&number| number as u32).or(post.engagement.likes);
            }
        }
        if posts.is_empty() && file.liked.is_empty() {
            return Ok(transaction.commit().await?);
        }
        let (room, origins) = (self.index.fresh_chunks.room().await?, vec![Origin::default(); posts.len()]);
        let saved = sql::merge_tweets(transaction, COLLECTED, &mut file, &posts, &origins).await?;
        if let Some((chunk, written)) = saved.chunk.zip(saved.merged) {
            self.index.fresh_chunks.offer(chunk, Arc::new(written), None, room);
            self.changes.announce();
        }
        Ok(())
    }

    /// Bluesky deletes half a million posts a day, and gives each deletion after its post. So the id of one that counted
    /// for nothing is not kept.
    pub async fn delete_collected(&self, ids: &[TweetId]) -> Result<()> {
        if ids.is_empty() {
            return Ok(());
        }
        let known = sql::known_among(&self.db, &Vec::from_iter(ids.iter().map(TweetId::as_str))).await?;
        let (passing, barred): (Vec<_>, Vec<_>) =
            known.into_iter().partition(|(id, is_idle)| *is_idle && id.starts_with("at://"));
        if !passing.is_empty() {
            sql::delete_tweets(&self.db, &Vec::from_iter(passing.iter().map(|(id, _)| id.as_str()))).await?;
            self.changes.announce();
        }
        if !barred.is_empty() {
            self.erase(barred.into_iter().map(|(id, _)| id).collect(), &[], false).await?;
        }
        Ok(())
    }
}
