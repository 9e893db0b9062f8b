//! Polling a feed, and registering what is new in it.

use std::time::Duration;

use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_64;

use super::{Failure, LONGEST_PAUSE};
use crate::fetch::Validators;
use crate::formats::{self, Rejection};
use crate::links::CanonicalUrl;
use crate::records::ArticleRecord;
use crate::service::registration::Registered;
use crate::service::submission::Submission;
use crate::service::{Result, Service};
use crate::store::{Feed, FeedMemory, Fetch, FetchOutcome};

const MAX_POLLED_ITEMS: usize = 5000;

impl Service {
    pub(super) async fn poll_feed(&self, fetch: &Fetch) -> Result<FetchOutcome, Failure> {
        let Some(feed) = self.store.feed(fetch.key).await? else { return Ok(FetchOutcome::Done) };
        let (next, FeedMemory { etag, last_modified, items: seen }) = (interval(&feed), feed.memory);
        let known = Validators { etag, last_modified };
        let (validators, items, added) = match self
            .config
            .fetching
            .fetcher
            .get(&fetch.url, &known, formats::limits::MAX_FEED_BYTES)
            .await?
        {
            None => (known, seen, 0),
            Some(document) => {
                let validators = document.validators.clone();
                let read = move || {
                    formats::read_feed(&document.body, document.charset.as_deref(), document.url.as_str())
                };
                let records = usable(self.compute(read).await?.map_err(Failure::lasting)?)?;
                let (items, seen) = (records.iter().map(fingerprint).collect(), FxHashSet::from_iter(seen));
                // Passing over what it held before keeps a user's edits and deletions.
                let news =
                    records.into_iter().filter(|record| !seen.contains(&fingerprint(record))).collect();
                (validators, items, self.register_items(news).await?)
            }
        };
        let memory = FeedMemory { etag: validators.etag, last_modified: validators.last_modified, items };
        self.store.record_poll(fetch.key, &memory, added).await?;
        Ok(FetchOutcome::Repeat(next))
    }

    /// Its interval after the first failure, and twice as long after each further one.
    pub(super) async fn feed_back_off(&self, fetch: &Fetch) -> Duration {
        let first =
            self.store.feed(fetch.key).await.ok().flatten().map_or(super::RETRIES[0], |feed| interval(&feed));
        first.saturating_mul(2_u32.saturating_pow(fetch.attempts as u32 - 1)).min(LONGEST_PAUSE)
    }

    /// Returns how many articles are new.
    async fn register_items(&self, records: Vec<ArticleRecord>) -> Result<usize> {
        let mut submissions = Vec::new();
        for mut record in records {
            let Some(url) = record.url.as_deref().and_then(|url| CanonicalUrl::parse(url).ok()) else {
                continue;
            };
            if let Some(stored) = self.store.article_at(url.key()).await? {
                // A feed's summary and its tracked address must not replace the whole text and the plain one.
                record.body = record.body.filter(|body| body.len() > stored.body().len());
                record.published_at = stored.published_at.or(record.published_at);
                (record.id, record.url) = (Some(stored.id), None);
            }
            submissions.extend(Submission::new(record, true));
        }
        if submissions.is_empty() {
            return Ok(0);
        }
        let outcomes = self.register(submissions, None).await?;
        Ok(outcomes.iter().filter(|outcome| matches!(outcome, Ok((_, Registered::Inserted)))).count())
    }
}

fn interval(feed: &Feed) -> Duration {
    Duration::from_mins(feed.interval_minutes as u64)
}

/// A feed fails if it has items and none can be used.
fn usable(items: Vec<Result<ArticleRecord, Rejection>>) -> Result<Vec<ArticleRecord>, Failure> {
    match items.first() {
        _ if items.len() > MAX_POLLED_ITEMS => Err(Failure::lasting(format!(
            "it has more than {MAX_POLLED_ITEMS} items: upload it to /articles/batch"
        ))),
        Some(Err(first)) if items.iter().all(Result::is_err) => Err(Failure::lasting(&first.detail)),
        _ => Ok(items.into_iter().flatten().collect()),
    }
}

fn fingerprint(item: &ArticleRecord) -> i64 {
    let parts = [&item.url, &item.title, &item.body].map(|part| part.as_deref().unwrap_or_default());
    xxh3_64(parts.join("\0").as_bytes()) as i64
}
