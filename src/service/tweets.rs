//! Uploading and reading tweets, and listing those that count for an article.

use std::sync::Arc;
use std::time::Duration;

use chrono::SubsecRound;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::deletion::MAX_DELETED_IDS;
use super::directory::Directory;
use super::uploads::{Upload, UploadReport};
use super::{Error, Page, Result, Service, codes};
use crate::formats::{Entry, Notice};
use crate::records::collision::Origin;
use crate::records::{ArticleId, PostType, Tweet, TweetId};
use crate::store::{ListedMatch, MatchFilter, MatchPosition, TweetFile, UploadId, UploadKind};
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
            formats::read_tweets(input, options, |entry| chunker.push(entry, Entry::weight))
        })?;
        let tweets_only = UploadReport {
            undated: Some(0),
            deleted: Some(0),
            unresolved_links: Some(0),
            ..Default::default()
        };
        chunks.report.absorb(tweets_only);
        let (directory, mut file, mut notices) =
            (self.directory().await?, TweetFile::new(restore), Vec::new());
        // Notices wait for the end, as finding an account's posts reads all tweets. They also hold if the file breaks off.
        let read = loop {
            let entries = match chunks.next().await {
                Ok(Some(entries)) => entries,
                end => break end,
            };
            let (tweets, origins) = posts_among(entries, &mut notices);
            if !tweets.is_empty() {
                let id = self.upload_id(&chunks.receipt, UploadKind::Tweets).await?;
                chunks
                    .report
                    .absorb(self.save_chunk(id, &mut file, tweets, &origins, directory.clone()).await?);
            }
            if notices.len() >= MAX_DELETED_IDS {
                *chunks.report.deleted.get_or_insert_default() +=
                    self.obey(std::mem::take(&mut notices)).await?;
            }
            if self.is_far_behind() {
                tokio::time::sleep(SLOWED_CHUNK_PAUSE).await;
            }
        };
        *chunks.report.deleted.get_or_insert_default() += self.obey(notices).await?;
        self.changed.notify_waiters();
        read.map(|_| chunks.finish())
    }

    async fn save_chunk(
        &self,
        upload: UploadId,
        file: &mut TweetFile,
        tweets: Vec<Tweet>,
        origins: &[Origin],
        directory: Arc<Directory>,
    ) -> Result<UploadReport> {
        let chunk = Arc::new(tweets);
        let (service, tweets) = (self.clone(), chunk.clone());
        let finding_links = tokio::task::spawn_blocking(move || {
            let links = Vec::from_iter(tweets.iter().map(links::of_tweet));
            (service.unresolved_among(&links, &directory) as u64, links)
        });
        let room = self.index.handover.room().await?;
        let saved = self.store.save_tweets(upload, file, &chunk, origins).await?;
        let (unresolved, links) = finding_links.await?;
        if let Some(version) = saved.version {
            self.readiness.note_write();
            if saved.is_verbatim {
                self.index.handover.offer(version, chunk, links, room);
            }
        }
        let mut report = UploadReport {
            undated: Some(saved.undated),
            unresolved_links: Some(unresolved),
            ..Default::default()
        };
        report.add(saved);
        Ok(report)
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

/// Moves the notices to `notices`.
fn posts_among(entries: Vec<Entry>, notices: &mut Vec<Notice>) -> (Vec<Tweet>, Vec<Origin>) {
    let post = |entry| match entry {
        // Postgres keeps microseconds, and sending the same again must change nothing.
        Entry::Post(tweet, origin) => {
            Some((Tweet { created_at: tweet.created_at.map(|time| time.trunc_subsecs(6)), ..tweet }, origin))
        }
        Entry::Notice(notice) => {
            notices.push(notice);
            None
        }
    };
    entries.into_iter().filter_map(post).unzip()
}

pub(super) fn unknown_tweet(id: &str) -> Error {
    Error::new(codes::UNKNOWN_TWEET, format!("there is no tweet `{id}`: upload it with POST /tweets"))
}
