//! What a source has read since its last commit, and saving that together with its cursor.

use chrono::{SubsecRound, TimeDelta};
use newsecho_core::records::{Time, Tweet, TweetId};
use rustc_hash::FxHashMap;
use serde::Serialize;
use serde_json::{Map, Value};

use super::collector::Collector;
use super::sql::{self, Gap};
use crate::runtime::{Error, Result, codes};
use crate::tweets;
use crate::tweets::sql::Authorship;

/// A post reaches a stream within this long. An earlier or a later time is that of a wrong clock, or of an import.
pub const IN_TRANSIT: TimeDelta = TimeDelta::minutes(5);

#[derive(Default)]
pub struct Batch {
    posts: FxHashMap<TweetId, Tweet>,
    deleted: Vec<TweetId>,
    pub likes: FxHashMap<String, i64>,
    /// Accounts, by their ids.
    left: Vec<String>,
    pub opted_out: Vec<String>,
    /// Each as its number on the instance, and its post's id.
    pub statuses: Vec<(String, String)>,
    cursors: Map<String, Value>,
    /// All that there was by this time has been read.
    pub through: Option<Time>,
    pub gap: Option<Gap>,
    pub skipped: i64,
    /// Its posts were brought before, and are not counted again.
    pub is_second_look: bool,
}

impl Batch {
    pub fn complete_at(time: Time) -> Self {
        Self { through: Some(time), ..Self::default() }
    }

    /// Its own time holds if it lies from `earliest` to `seen`. Else it gets `seen`, so that it moves no window and no alert.
    pub fn add(&mut self, post: Tweet, earliest: Time, seen: Time) {
        let time = post.created_at.filter(|time| (earliest..=seen).contains(time)).unwrap_or(seen);
        self.add_dated(Tweet { created_at: Some(time.trunc_subsecs(6)), ..post });
    }

    pub fn add_dated(&mut self, post: Tweet) {
        // Some of Bluesky's clients edit a post by deleting it and making it again.
        self.deleted.retain(|id| *id != post.id);
        let post = self.posts.get(&post.id).map(|earlier| earlier.edited_to(&post)).unwrap_or(post);
        self.posts.insert(post.id.clone(), post);
    }

    pub fn delete(&mut self, id: TweetId) {
        self.posts.remove(&id);
        self.deleted.push(id);
    }

    pub fn delete_account(&mut self, id: String) {
        self.posts.retain(|_, post| post.author_id.as_ref() != Some(&id));
        self.left.push(id);
    }

    pub fn move_cursor(&mut self, name: &str, cursor: &impl Serialize) {
        self.cursors.insert(name.into(), serde_json::json!(cursor));
    }
}

impl Collector {
    /// Deletions go first, since doing them again changes nothing. Posts, likes and cursors then commit together.
    pub async fn save(&self, mut batch: Batch) -> Result<()> {
        self.remove(&mut batch).await?;
        self.check_room()?;
        let posts = Vec::from_iter(std::mem::take(&mut batch.posts).into_values());
        match self.commit(&batch, posts.clone()).await {
            // The database refuses something in one of them, which must not stop the stream.
            Err(error) if error.code == codes::INTERNAL => {
                let (all, mut refused) = (posts.len(), 0);
                for post in posts {
                    match self.commit(&Batch::default(), vec![post]).await {
                        Err(error) if error.code == codes::INTERNAL => refused += 1,
                        saved => saved?,
                    }
                }
                // Then the fault is the database's own, and the cursor must wait for its repair.
                if refused == all {
                    return Err(error);
                }
                batch.skipped += refused as i64;
                self.commit(&batch, Vec::new()).await
            }
            saved => saved,
        }
    }

    pub fn check_room(&self) -> Result<()> {
        let admission = &self.sources.admission;
        admission.check_backlog()?;
        admission.disk_reserve.iter().try_for_each(|reserve| reserve.check())
    }

    async fn remove(&self, batch: &mut Batch) -> Result<()> {
        let (db, tweets) = (&self.sources.db, &self.sources.tweets);
        batch.deleted.extend(
            self.posts_by(&batch.left).await?.into_iter().filter_map(|post| TweetId::new(post.id).ok()),
        );
        tweets.delete_collected(&batch.deleted).await?;
        let hidden = self.posts_by(&batch.opted_out).await?;
        if !hidden.is_empty() {
            tweets::sql::restrict_tweets(db, &Vec::from_iter(hidden.iter().map(|post| post.id.as_str())))
                .await?;
            tweets.announce_removal();
        }
        Ok(())
    }

    async fn posts_by(&self, accounts: &[String]) -> Result<Vec<Authorship>> {
        if accounts.is_empty() {
            return Ok(Vec::new());
        }
        self.sources.tweets.authorships(&[], &Vec::from_iter(accounts.iter().map(String::as_str))).await
    }

    async fn commit(&self, batch: &Batch, posts: Vec<Tweet>) -> Result<()> {
        let mut transaction = tweets::sql::begin_alone(&self.sources.db).await?;
        let counts = [if batch.is_second_look { 0 } else { posts.len() as i64 }, batch.skipped];
        if !self.turn.advance(&mut transaction, &batch.cursors.clone().into(), batch.through, counts).await? {
            return Err(Error::new(codes::BUSY, "the source was changed, or another server has taken it"));
        }
        sql::add_statuses(&mut transaction, self.turn.source, &batch.statuses).await?;
        if let Some(gap) = &batch.gap {
            sql::add_gap(&mut transaction, self.turn.source, gap).await?;
        }
        self.sources.tweets.save_collected(transaction, posts, batch.likes.clone()).await
    }
}
