//! Following the short links in tweets. Only shorteners are ever called, never the sites that they lead to.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use super::Failure;
use crate::fetch::FetchError;
use crate::links::CanonicalUrl;
use crate::service::{Result, Service};
use crate::store::{Fetch, FetchOutcome};

const QUEUED_AT_ONCE: usize = 10_000;

impl Service {
    /// Queues the short links of the tweets that came after the version in `searched`. A server starts
    /// with all tweets, so that a longer list of shorteners applies to the old ones too.
    pub(super) async fn find_short_links(self, searched: Arc<AtomicI64>) -> Result<bool> {
        let (corpus, after) = (self.index.latest(), searched.load(Ordering::Relaxed));
        let version = corpus.version;
        if version == after {
            return Ok(false);
        }
        for segment in corpus.segments_since(after) {
            let service = self.clone();
            let short_links = move || {
                let addresses =
                    segment.docs().filter(|doc| doc.version() > after).flat_map(|doc| doc.addresses());
                let short = addresses.filter(|(_, address)| service.config.fetching.shorteners.has(address));
                Vec::from_iter(short.map(|(link, address)| (link.0 as i64, address.to_owned())))
            };
            for batch in self.compute(short_links).await?.chunks(QUEUED_AT_ONCE) {
                self.store
                    .queue_short_links(&Vec::from_iter(batch.iter().map(|(key, url)| (*key, url.as_str()))))
                    .await?;
            }
        }
        searched.store(version, Ordering::Relaxed);
        Ok(false)
    }

    /// Follows one redirect. If that leads to another shortener, it waits for that host's turn.
    pub(super) async fn follow_link(&self, fetch: &Fetch) -> Result<FetchOutcome, Failure> {
        let short = CanonicalUrl::parse(&fetch.url).map_err(Failure::lasting)?;
        if self.directory().await?.knows(short.key()) {
            return Ok(FetchOutcome::Done);
        }
        let fetcher = &self.config.fetching.fetcher;
        // The canonical spelling always says https, which some older shorteners do not speak.
        let target = match fetcher.redirect_of(&fetch.url).await {
            Err(FetchError::Connection(_) | FetchError::Timeout) => {
                fetcher.redirect_of(&fetch.url.replacen("https", "http", 1)).await?
            }
            answer => answer?,
        };
        let long =
            target.and_then(|target| CanonicalUrl::parse(target.as_str()).ok()).filter(|long| *long != short);
        let long = long.ok_or(Failure::lasting("it does not redirect to a web page"))?;
        if self.config.fetching.shorteners.has(long.as_str()) {
            self.store.queue_short_links(&[(long.key().0 as i64, long.as_str())]).await?;
        }
        self.save_short_links(vec![(short, long)], None).await?;
        Ok(FetchOutcome::Done)
    }
}
