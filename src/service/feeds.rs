//! Subscribing to feeds.

use std::ops::RangeInclusive;

use super::{Error, Page, Result, Service, codes};
use crate::links::CanonicalUrl;
use crate::store::Feed;

const DEFAULT_MINUTES: i32 = 15;
const MINUTES: RangeInclusive<i32> = 1..=24 * 60;

impl Service {
    /// Has the feed polled at once, and also says whether it is new.
    pub async fn subscribe(&self, url: &str, minutes: Option<i32>) -> Result<(Feed, bool)> {
        if let Some(minutes) = minutes {
            Error::unless_within(codes::INVALID_FIELD, "interval_minutes", minutes, MINUTES)?;
        }
        let invalid = |cause: String| Error::new(codes::INVALID_URL, format!("`url`: {cause}"));
        let key = CanonicalUrl::parse(url).map_err(|error| invalid(error.to_string()))?.key().0 as i64;
        let url = self.config.fetching.fetcher.check(url).map_err(|error| invalid(error.to_string()))?;
        if !url.username().is_empty() || url.password().is_some() {
            return Err(invalid(
                "a password in it would be shown to everyone who lists the feeds: leave it out".into(),
            ));
        }
        let is_new = self.store.save_feed(key, url.as_str(), minutes, DEFAULT_MINUTES).await?;
        self.changed.notify_waiters();
        Ok((self.store.feed(key).await?.ok_or_else(unknown_feed)?, is_new))
    }

    pub async fn feed(&self, id: &str) -> Result<Feed> {
        self.store.feed(key_of(id)?).await?.ok_or_else(unknown_feed)
    }

    pub async fn feeds(self, after: Option<String>, limit: usize) -> Result<Page<Feed, String>> {
        let feeds = self.store.feeds(&after.unwrap_or_default(), limit).await?;
        Ok(feeds.into_iter().map(|feed| (feed.url.clone(), feed)).map(|(url, feed)| (feed, url)).collect())
    }

    /// Its articles stay.
    pub async fn unsubscribe(&self, id: &str) -> Result<()> {
        if self.store.delete_feed(key_of(id)?).await? { Ok(()) } else { Err(unknown_feed()) }
    }
}

fn key_of(id: &str) -> Result<i64> {
    u64::from_str_radix(id, 16).map(|key| key as i64).map_err(|_| unknown_feed())
}

fn unknown_feed() -> Error {
    Error::new(codes::UNKNOWN_FEED, "there is no feed with this id: GET /feeds lists them")
}
