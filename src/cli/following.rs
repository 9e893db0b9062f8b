//! The options that make a server feed itself.

use std::time::Duration;

use anyhow::{Context, Result};

use super::app::App;
use crate::sources::definition::{Kind, NewSource};

#[derive(clap::Args)]
pub(super) struct FollowOptions {
    /// Collect posts from `bluesky`, a Jetstream's wss:// address, or a Mastodon instance such as mastodon.social
    #[arg(long, env = "NEWSECHO_FOLLOW", value_name = "SOURCE", value_delimiter = ',', value_parser = source)]
    follow: Vec<(Kind, Option<String>)>,

    /// Register the articles of this RSS, Atom or JSON feed as they appear
    #[arg(long, env = "NEWSECHO_FEED", value_name = "URL")]
    feed: Vec<String>,

    /// Drop collected posts that count for no article once they are this old
    #[arg(long, env = "NEWSECHO_KEEP_COLLECTED", value_name = "AGE", default_value = "3days", value_parser = humantime::parse_duration)]
    pub keep_collected: Duration,
}

fn source(given: &str) -> Result<(Kind, Option<String>), &'static str> {
    match given.trim() {
        name if name.eq_ignore_ascii_case("bluesky") => Ok((Kind::Bluesky, None)),
        url if url.starts_with("ws://") || url.starts_with("wss://") => Ok((Kind::Bluesky, Some(url.into()))),
        "x" | "X" | "x.com" | "twitter" => {
            Err("X needs a token and a budget: add it on the dashboard, or with POST /sources")
        }
        url if url.contains('.') => Ok((Kind::Mastodon, Some(url.into()))),
        _ => Err("give `bluesky`, or a Mastodon instance such as mastodon.social"),
    }
}

impl FollowOptions {
    /// They are stored, and stay when the options are left out. One that is there already stays as it is.
    pub async fn add_to(&self, app: &App) -> Result<()> {
        for (kind, url) in &self.follow {
            app.sources.add_source(NewSource::of(*kind, url.clone())).await.context("--follow")?;
        }
        for url in &self.feed {
            app.articles.subscribe(url, None).await.context("--feed")?;
        }
        Ok(())
    }
}
