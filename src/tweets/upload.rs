//! Uploading tweets.

use std::sync::Arc;
use std::time::Duration;

use chrono::SubsecRound;
use newsecho_core::formats::{self, Entry, LongText, Notice};
use newsecho_core::links;
use newsecho_core::records::Tweet;
use newsecho_core::records::collision::Origin;

use super::Tweets;
use super::deletion::MAX_DELETED_IDS;
use super::sql::{self, TweetFile};
use crate::articles::directory::Directory;
use crate::ingest::{Chunks, Upload, UploadKind, UploadReport};
use crate::runtime::Result;
use crate::runtime::database::failure::note_successful_write;

const SLOWED_CHUNK_PAUSE: Duration = Duration::from_secs(1);

impl Tweets {
    pub async fn upload_tweets(&self, upload: Upload, restore: bool) -> Result<UploadReport> {
        self.admission.check_backlog()?;
        let mut chunks = Chunks::read(&self.admission, upload, |input, options, chunker| {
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
            (self.articles.directory().await?, TweetFile::new(restore), Vec::new());
        // Notices wait for the end, as finding an account's posts waits for the index. They also hold if the file breaks off.
        let read = loop {
            let entries = match chunks.next().await {
                Ok(Some(entries)) => entries,
                end => break end,
            };
            let (tweets, origins, long_texts) = sorted(entries, &mut notices);
            self.save_chunk(&mut chunks, &mut file, tweets, &origins, &directory).await?;
            let completed = self.completed(&long_texts, &mut chunks.report).await?;
            let origins = vec![Origin::default(); completed.len()];
            self.save_chunk(&mut chunks, &mut file, completed, &origins, &directory).await?;
            if notices.len() >= MAX_DELETED_IDS {
                *chunks.report.deleted.get_or_insert_default() +=
                    self.obey(std::mem::take(&mut notices), chunks.receipt.given_id()).await?;
            }
            if self.admission.check_backlog().is_err() {
                tokio::time::sleep(SLOWED_CHUNK_PAUSE).await;
            }
        };
        *chunks.report.deleted.get_or_insert_default() +=
            self.obey(notices, chunks.receipt.given_id()).await?;

        read.map(|_| chunks.finish())
    }

    /// The stored tweets that the texts belong to, each with its whole text.
    async fn completed(&self, long_texts: &[LongText], report: &mut UploadReport) -> Result<Vec<Tweet>> {
        let mut completed = Vec::new();
        for text in long_texts {
            match sql::numbered_around(&self.db, text.written_at)
                .await?
                .iter()
                .find_map(|cut| text.complete(cut))
            {
                Some(whole) => completed.push(whole),
                None => report.reject(text.without_tweet()),
            }
        }
        Ok(completed)
    }

    async fn save_chunk(
        &self,
        chunks: &mut Chunks<Entry>,
        file: &mut TweetFile,
        tweets: Vec<Tweet>,
        origins: &[Origin],
        directory: &Arc<Directory>,
    ) -> Result<()> {
        if tweets.is_empty() {
            return Ok(());
        }
        let (upload, directory) = (chunks.receipt.id(&self.db, UploadKind::Tweets).await?, directory.clone());
        let chunk = Arc::new(tweets);
        let tweets = chunk.clone();
        let finding_links = tokio::task::spawn_blocking(move || {
            let links = Vec::from_iter(tweets.iter().map(links::of_tweet));
            (directory.unresolved_among(&links) as u64, links)
        });
        let room = self.index.fresh_chunks.room().await?;
        let mut saved = sql::save_tweets(&self.db, upload, file, &chunk, origins).await?;
        let (unresolved, links) = finding_links.await?;
        if let Some(number) = saved.chunk {
            note_successful_write();
            let (written, links) =
                saved.merged.take().map_or((chunk, Some(links)), |merged| (Arc::new(merged), None));
            self.index.fresh_chunks.offer(number, written, links, room);
            self.changes.announce();
        }
        let mut report = UploadReport {
            undated: Some(saved.undated),
            unresolved_links: Some(unresolved),
            rounded_parents: Some(origins.iter().filter(|origin| origin.has_lost_parent).count() as u64)
                .filter(|&count| count > 0),
            ..Default::default()
        };
        report.add(saved);
        chunks.report.absorb(report);
        Ok(())
    }
}

/// Moves the notices to `notices`.
fn sorted(entries: Vec<Entry>, notices: &mut Vec<Notice>) -> (Vec<Tweet>, Vec<Origin>, Vec<LongText>) {
    let mut long_texts = Vec::new();
    let post = |entry| match entry {
        // Postgres keeps microseconds, and sending the same again must change nothing.
        Entry::Post(tweet, origin) => {
            Some((Tweet { created_at: tweet.created_at.map(|time| time.trunc_subsecs(6)), ..tweet }, origin))
        }
        Entry::LongText(text) => {
            long_texts.push(text);
            None
        }
        Entry::Notice(notice) => {
            notices.push(notice);
            None
        }
    };
    let (tweets, origins) = entries.into_iter().filter_map(post).unzip();
    (tweets, origins, long_texts)
}
