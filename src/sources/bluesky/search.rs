//! The posts that linked an article before the stream was followed.

use std::time::Duration;

use chrono::{TimeDelta, Utc};
use newsecho_core::formats::read_platform_posts;
use newsecho_core::records::Time;
use serde::Deserialize;
use serde_json::Value;
use url::Url;

use crate::runtime::outbound::error::FetchError;
use crate::sources::batch::{Batch, IN_TRANSIT};
use crate::sources::collector::{Collector, Step, address};
use crate::sources::sql;

/// The key of the last article that was searched for.
const CURSOR: &str = "searched";

/// Bluesky asks that its search be spared.
const EVERY: Duration = Duration::from_secs(3);

const NEWS: TimeDelta = TimeDelta::days(7);
const LATEST_ARTICLES: usize = 200;

#[derive(Deserialize)]
struct Results {
    posts: Vec<Value>,
}

impl Collector {
    /// One page for one article, since further pages are refused without an account.
    pub(super) async fn search_bluesky(&self, api: &Url) -> Step {
        let (searched, now) = (self.cursor::<i64>(CURSOR).await?, Utc::now());
        let articles = sql::latest_articles(&self.sources.db, now - NEWS, LATEST_ARTICLES).await?;
        let Some(article) = articles.iter().rfind(|article| article.key.0 > searched) else {
            return Ok(EVERY);
        };
        let parameters = [("q", article.url.as_str()), ("sort", "latest"), ("limit", "100")];
        let url = address(api, "/xrpc/app.bsky.feed.searchPosts", parameters);
        let mut batch = Batch::default();
        let views = match self.sources.fetcher.json::<Results>(&url, None).await {
            // `BadQueryString`, which is this address's own fault.
            Err(FetchError::Status { status: 400, .. }) => Vec::new(),
            results => results?.posts,
        };
        for view in views {
            let seen = view["indexedAt"]
                .as_str()
                .and_then(|time| time.parse::<Time>().ok())
                .map_or(now, |time| time.min(now));
            match read_platform_posts(&view.to_string()).pop().flatten() {
                Some(post) => batch.add(post, seen - IN_TRANSIT, seen),
                None => batch.skipped += 1,
            }
        }
        batch.move_cursor(CURSOR, &article.key.0);
        self.save(batch).await?;
        Ok(EVERY)
    }
}
