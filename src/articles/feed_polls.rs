//! Polling a feed, and registering what is new in it.

use std::sync::Arc;
use std::time::Duration;

use newsecho_core::formats::limits::MAX_FEED_BYTES;
use newsecho_core::formats::{self, Rejection};
use newsecho_core::links::CanonicalUrl;
use newsecho_core::records::ArticleRecord;
use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_64;

use super::Articles;
use super::registration::Registered;
use super::sql::{self, FeedMemory};
use super::submission::Submission;
use crate::runtime::outbound::client::{Document, Validators};
use crate::runtime::outbound::fetch_jobs::{Failure, LONGEST_PAUSE};
use crate::runtime::{Job, Outcome, Result};

const MAX_POLLED_ITEMS: usize = 5000;

/// Where sites keep a feed that they do not announce.
const USUAL_PATHS: [&str; 4] = ["/feed", "/rss", "/rss.xml", "/feed.xml"];

impl Articles {
    pub async fn poll_feed(self: Arc<Self>, job: Arc<Job>) -> Result<Outcome> {
        let Some(feed) = sql::feed(&self.db, job.key).await? else { return Ok(Outcome::default()) };
        let interval = Duration::from_mins(feed.interval_minutes as u64);
        Ok(match self.read_feed(&job, feed.read_at.is_none(), feed.memory).await {
            Ok(()) => Outcome { again_in: Some(interval), ..Outcome::default() },
            Err(failure) => {
                // The pause doubles with each further failure.
                let pause = interval.saturating_mul(2_u32.saturating_pow(job.attempts as u32 - 1));
                Outcome { again_in: Some(pause.min(LONGEST_PAUSE)), ..failure.outcome(&job) }
            }
        })
    }

    async fn read_feed(&self, job: &Job, is_new: bool, memory: FeedMemory) -> Result<(), Failure> {
        let FeedMemory { etag, last_modified, items: seen } = memory;
        let known = Validators { etag, last_modified };
        let (validators, items, added) = match self.feed_at(job, is_new, &known).await? {
            None => (known, seen, 0),
            Some(document) => {
                let validators = document.validators.clone();
                let read = move || {
                    formats::read_feed(&document.body, document.charset.as_deref(), document.url.as_str())
                };
                let items = self.admission.compute(read).await?.map_err(Failure::lasting)?;
                sql::note_left_out(&self.db, job.key, left_out(&items)).await?;
                let records = usable(items)?;
                let (items, seen) = (records.iter().map(fingerprint).collect(), FxHashSet::from_iter(seen));
                // Passing over what it held before keeps a user's edits and deletions.
                let news =
                    records.into_iter().filter(|record| !seen.contains(&fingerprint(record))).collect();
                (validators, items, self.register_items(news).await?)
            }
        };
        let memory = FeedMemory { etag: validators.etag, last_modified: validators.last_modified, items };
        Ok(sql::record_poll(&self.db, job.key, &memory, added).await?)
    }

    /// If the address is that of a site, the subscription moves to the feed that the site announces.
    /// One that has been read stays where it is, since a page there only means maintenance.
    async fn feed_at(
        &self,
        job: &Job,
        is_new: bool,
        known: &Validators,
    ) -> Result<Option<Document>, Failure> {
        let visit = self.fetcher.visit();
        let page = match visit.get(&job.argument, known, MAX_FEED_BYTES).await? {
            Some(page) if is_new && formats::is_web_page(&page.body) => page,
            feed => return Ok(feed),
        };
        let is_feed = |found: &Document| {
            tokio::task::block_in_place(|| {
                formats::read_feed(&found.body, found.charset.as_deref(), found.url.as_str()).is_ok()
            })
        };
        let site = page.url.clone();
        let find = move || {
            formats::feeds_of_page(&formats::decode_document(&page.body, page.charset.as_deref()), &page.url)
        };
        let announced = self.admission.compute(find).await?.into_iter().take(2);
        let usual = USUAL_PATHS.iter().filter_map(|path| site.join(path).ok());
        for address in announced
            .chain(usual)
            .filter(|address| address.username().is_empty() && address.password().is_none())
        {
            match visit.get(address.as_str(), &Validators::default(), MAX_FEED_BYTES).await {
                Ok(Some(feed)) if is_feed(&feed) => {
                    sql::move_feed(&self.db, job, address.as_str()).await?;
                    return Ok(Some(feed));
                }
                Err(error) if error.is_transient() => return Err(error.into()),
                _ => {}
            }
        }
        Err(Failure::lasting("it is a web page, and announces no feed: give the feed's own address"))
    }

    /// Returns how many articles are new.
    async fn register_items(&self, records: Vec<ArticleRecord>) -> Result<usize> {
        let mut submissions = Vec::new();
        for mut record in records {
            let Some(url) = record.url.as_deref().and_then(|url| CanonicalUrl::parse(url).ok()) else {
                continue;
            };
            if let Some(stored) = sql::article_at(&self.db, url.key()).await? {
                // A feed's summary and its tracked address must not replace the whole text and the plain one.
                record.body = record.body.filter(|body| body.len() > stored.body().len());
                record.published_at = stored.published_at.or(record.published_at);
                (record.section, record.byline) =
                    (stored.section.or(record.section), stored.byline.or(record.byline));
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

fn left_out(items: &[Result<ArticleRecord, Rejection>]) -> Option<String> {
    let rejected = Vec::from_iter(items.iter().filter_map(|item| item.as_ref().err()));
    let Rejection { line, detail, .. } = rejected.first()?;
    Some(format!("{} of {} items could not be used; item {line}: {detail}", rejected.len(), items.len()))
}

fn fingerprint(item: &ArticleRecord) -> i64 {
    let parts = [&item.url, &item.title, &item.body].map(|part| part.as_deref().unwrap_or_default());
    xxh3_64(parts.join("\0").as_bytes()) as i64
}
