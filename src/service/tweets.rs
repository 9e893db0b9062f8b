//! Uploading and reading tweets, and listing those that count for an article.

use std::sync::Arc;
use std::time::Duration;

use chrono::SubsecRound;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::uploads::{Upload, UploadReport};
use super::{Error, Page, Result, Service, codes};
use crate::records::{ArticleId, PostType, Tweet, TweetId};
use crate::store::{ListedMatch, MatchFilter, MatchPosition};
use crate::{formats, links};

/// With more tweets than this waiting to be matched, a new upload is refused and a running one is slowed.
const MAX_TWEETS_PENDING: i64 = 5_000_000;
const SLOWED_CHUNK_PAUSE: Duration = Duration::from_secs(1);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// It links the article, or retweets a tweet that does.
    Linked,
    /// It talks about the article without linking it.
    Related,
}

#[derive(Serialize, ToSchema)]
pub struct CountedTweet {
    #[serde(flatten)]
    pub tweet: Tweet,
    pub post_type: PostType,
    pub kind: Kind,
    /// For a retweet, its original's. Null while the article has no text.
    pub score: Option<f32>,
    /// A user has marked it as relevant.
    pub marked: bool,
}

impl Service {
    pub async fn upload_tweets(&self, upload: Upload, restore: bool) -> Result<UploadReport> {
        if self.is_far_behind() {
            let detail =
                format!("more than {MAX_TWEETS_PENDING} tweets are waiting to be matched: try again shortly");
            return Err(Error::new(codes::BUSY, detail));
        }
        let mut chunks = self.read_in_chunks(upload, |input, options, chunker| {
            // Postgres keeps microseconds, and sending the same again must change nothing.
            let as_stored = |tweet: Tweet| Tweet {
                created_at: tweet.created_at.map(|time| time.trunc_subsecs(6)),
                ..tweet
            };
            formats::read_tweets(input, options, |record| chunker.push(record.map(as_stored), Tweet::weight))
        })?;
        let (directory, mut unresolved) = (self.directory().await?, 0);
        while let Some(chunk) = chunks.next().await?.map(Arc::new) {
            let (service, directory, tweets) = (self.clone(), directory.clone(), chunk.clone());
            let finding_links = tokio::task::spawn_blocking(move || {
                let links = Vec::from_iter(tweets.iter().map(links::of_tweet));
                (service.unresolved_among(&links, &directory), links)
            });
            let room = self.index.handover.room().await?;
            let saved = self.store.save_tweets(&chunk, restore).await?;
            let (unknown, links) = finding_links.await?;
            unresolved += unknown as u64;
            if let Some(version) = saved.version.filter(|_| saved.inserted == chunk.len() as u64) {
                self.index.handover.offer(version, chunk, links, room);
            }
            if saved.version.is_some() {
                self.readiness.note_write();
            }
            chunks.report.add(saved);
            if self.is_far_behind() {
                tokio::time::sleep(SLOWED_CHUNK_PAUSE).await;
            }
        }
        self.changed.notify_waiters();
        Ok(UploadReport { unresolved_links: Some(unresolved), ..chunks.finish() })
    }

    fn is_far_behind(&self) -> bool {
        self.last_backlog.load().tweets_pending > MAX_TWEETS_PENDING
    }

    pub async fn tweet(&self, id: &TweetId) -> Result<Tweet> {
        self.store.tweets(&[id.as_str()]).await?.pop().ok_or_else(|| unknown_tweet(id.as_str()))
    }

    pub async fn counted_tweets(
        self,
        id: ArticleId,
        filter: MatchFilter,
        after: Option<MatchPosition>,
        limit: usize,
    ) -> Result<Page<CountedTweet, MatchPosition>> {
        let listed = self.store.matches(self.article(&id).await?.key, filter, after, limit).await?;
        let item = |ListedMatch { tweet, linked, marked, score, position }| {
            let kind = if linked { Kind::Linked } else { Kind::Related };
            (CountedTweet { post_type: tweet.post_type(), tweet, kind, score, marked }, position)
        };
        Ok(listed.into_iter().map(item).collect())
    }
}

pub(super) fn unknown_tweet(id: &str) -> Error {
    Error::new(codes::UNKNOWN_TWEET, format!("there is no tweet `{id}`: upload it with POST /tweets"))
}
