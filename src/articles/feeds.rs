//! Subscribing to feeds.

use std::ops::RangeInclusive;
use std::sync::Arc;

use newsecho_core::links::CanonicalUrl;

use super::Articles;
use super::sql::{self, Feed};
use crate::http::Page;
use crate::runtime::{Error, Result, codes};

const DEFAULT_MINUTES: i32 = 15;

const MINUTES: RangeInclusive<i32> = 1..=24 * 60;

impl Articles {
    /// Has the feed polled at once, and also says whether it is new.
    pub async fn subscribe(&self, url: &str, minutes: Option<i32>) -> Result<(Feed, bool)> {
        if let Some(minutes) = minutes {
            Error::unless_within(codes::INVALID_FIELD, "interval_minutes", minutes, MINUTES)?;
        }
        let invalid = |cause: String| Error::new(codes::INVALID_URL, format!("`url`: {cause}"));
        let key = CanonicalUrl::parse(url).map_err(|error| invalid(error.to_string()))?.key().0 as i64;
        let url = self.fetcher.check(url).map_err(|error| invalid(error.to_string()))?;
        if !url.username().is_empty() || url.password().is_some() {
            return Err(invalid(
                "a password in it would be shown to everyone who lists the feeds: leave it out".into(),
            ));
        }
        let is_new = sql::save_feed(&self.db, key, url.as_str(), minutes, DEFAULT_MINUTES).await?;
        self.changes.announce();
        Ok((sql::feed(&self.db, key).await?.ok_or_else(unknown_feed)?, is_new))
    }

    pub async fn feed(&self, id: &str) -> Result<Feed> {
        sql::feed(&self.db, key_of(id)?).await?.ok_or_else(unknown_feed)
    }

    pub async fn feeds(self: Arc<Self>, after: Option<String>, limit: usize) -> Result<Page<Feed, String>> {
        let feeds = sql::feeds(&self.db, &after.unwrap_or_default(), limit).await?;
        Ok(feeds.into_iter().map(|feed| (feed.url.clone(), feed)).map(|(url, feed)| (feed, url)).collect())
    }

    /// Its articles stay.
    pub async fn unsubscribe(&self, id: &str) -> Result<()> {
        if sql::delete_feed(&self.db, key_of(id)?).await? { Ok(()) } else { Err(unknown_feed()) }
    }
}

fn key_of(id: &str) -> Result<i64> {
    u64::from_str_radix(id, 16).map(|key| key as i64).map_err(|_| unknown_feed())
}

fn unknown_feed() -> Error {
    Error::new(codes::UNKNOWN_FEED, "there is no feed with this id: GET /feeds lists them")
}
