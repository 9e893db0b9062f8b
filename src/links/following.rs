//! Following the short links in tweets. Only shorteners are ever called, never the sites that they lead to.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use newsecho_core::links::CanonicalUrl;

use super::{Links, sql};
use crate::runtime::outbound::error::FetchError;
use crate::runtime::outbound::fetch_jobs::Failure;
use crate::runtime::{Again, Job, Outcome, Result};

const QUEUED_AT_ONCE: usize = 10_000;

impl Links {
    /// Queues the short links of new tweets. A server starts with all tweets, so that a longer list of shorteners applies
    /// to the old ones too.
    pub async fn find_short_links(self: Arc<Self>) -> Result<Again> {
        let (corpus, after) = (self.tweets.index.latest(), self.searched_through.load(Ordering::Relaxed));
        let directory = self.articles.directory().await?;
        for segment in corpus.segments_since(after) {
            let directory = directory.clone();
            let short_links = move || {
                let addresses =
                    segment.docs().filter(|doc| doc.version() > after).flat_map(|doc| doc.addresses());
                let short = addresses.filter(|(_, address)| directory.shorteners.has(address));
                Vec::from_iter(short.map(|(link, address)| (link.0 as i64, address.to_owned())))
            };
            for batch in self.admission.compute(short_links).await?.chunks(QUEUED_AT_ONCE) {
                sql::queue_short_links(
                    &self.db,
                    &Vec::from_iter(batch.iter().map(|(key, url)| (*key, url.as_str()))),
                )
                .await?;
            }
        }
        self.searched_through.store(corpus.version, Ordering::Relaxed);
        self.changes.announce();
        let is_behind = corpus.version < self.changes.latest().tweet_version;
        Ok(if is_behind { Again::Within(Duration::from_millis(500)) } else { Again::OnChange })
    }

    /// Follows one redirect. If that leads to another shortener, it waits for that host's turn.
    pub async fn follow_link(self: Arc<Self>, job: Arc<Job>) -> Result<Outcome> {
        Ok(self
            .resolve(&job.argument)
            .await
            .map_or_else(|failure| failure.outcome(&job), |()| Outcome::default()))
    }

    async fn resolve(&self, url: &str) -> Result<(), Failure> {
        let directory = self.articles.directory().await?;
        let short = CanonicalUrl::parse(url).map_err(Failure::lasting)?;
        if directory.knows(short.key()) {
            return Ok(());
        }
        let fetcher = &self.fetcher;
        // The canonical spelling always says https, which some older shorteners do not speak.
        let target = match fetcher.redirect_of(url).await {
            Err(FetchError::Unreachable(_) | FetchError::Connection(_) | FetchError::Timeout) => {
                fetcher.redirect_of(&url.replacen("https", "http", 1)).await?
            }
            answer => answer?,
        };
        let long =
            target.and_then(|target| CanonicalUrl::parse(target.as_str()).ok()).filter(|long| *long != short);
        let long = long.ok_or(Failure::lasting("it does not redirect to a web page"))?;
        if directory.shorteners.has(long.as_str()) {
            sql::queue_short_links(&self.db, &[(long.key().0 as i64, long.as_str())]).await?;
        }
        self.save_short_links(vec![(short, long)], None).await?;
        Ok(())
    }
}
