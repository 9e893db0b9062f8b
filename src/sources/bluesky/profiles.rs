//! Giving the posts that count their handles. A Jetstream has none, nor the labels by which an author asks not to be shown.

use std::sync::Mutex;
use std::time::Duration;

use chrono::{TimeDelta, Utc};
use rustc_hash::FxHashSet;
use serde::Deserialize;
use serde::de::IgnoredAny;
use url::Url;

use crate::runtime::locked;
use crate::sources::collector::{Collector, Step, address};
use crate::sources::sql;
use crate::tweets;

const EVERY: Duration = Duration::from_secs(5);

const LOOKED_AFTER: TimeDelta = TimeDelta::days(2);

/// The most that `app.bsky.actor.getProfiles` takes.
const ACTORS_AT_ONCE: usize = 25;
const POSTS_AT_ONCE: usize = 8 * ACTORS_AT_ONCE;

/// Past this many posts whose accounts the API did not know, those are asked about again.
const MOST_UNNAMED: usize = 10_000;

/// Stands for a handle whose domain does not confirm it.
const NO_HANDLE: &str = "handle.invalid";

#[derive(Deserialize)]
struct Profiles {
    profiles: Vec<Profile>,
}

#[derive(Deserialize)]
struct Profile {
    did: String,
    handle: String,
    #[serde(default)]
    labels: Vec<IgnoredAny>,
}

impl Collector {
    pub(super) async fn name_authors(&self, api: &Url, unnamed: &Mutex<FxHashSet<String>>) -> Step {
        let db = &self.sources.db;
        let passed = locked(unnamed).clone();
        let passed = Vec::from_iter(passed.iter().map(String::as_str));
        let ids = sql::posts_without_handle(db, Utc::now() - LOOKED_AFTER, &passed, POSTS_AT_ONCE).await?;
        let mut posts = tweets::sql::tweets(db, &Vec::from_iter(ids.iter().map(String::as_str))).await?;
        posts.retain(|post| post.author.is_none());
        let dids =
            Vec::from_iter(FxHashSet::from_iter(posts.iter().filter_map(|post| post.author_id.as_deref())));
        let mut profiles = Vec::new();
        for dids in dids.chunks(ACTORS_AT_ONCE) {
            let url =
                address(api, "/xrpc/app.bsky.actor.getProfiles", dids.iter().map(|&did| ("actors", did)));
            profiles.extend(self.sources.fetcher.json::<Profiles>(&url, None).await?.profiles);
        }
        let (mut named, mut missed) = (Vec::new(), Vec::new());
        for post in &posts {
            let is_own = |profile: &&Profile| {
                Some(&profile.did) == post.author_id.as_ref() && profile.handle != NO_HANDLE
            };
            match profiles.iter().find(is_own) {
                Some(profile) => {
                    named.push((post.id.as_str(), profile.handle.as_str(), !profile.labels.is_empty()))
                }
                None => missed.push(post.id.to_string()),
            }
        }
        if !named.is_empty() {
            tweets::sql::name_authors(db, &named).await?;
            self.sources.changes.announce();
        }
        let mut unnamed = locked(unnamed);
        if unnamed.len() > MOST_UNNAMED {
            unnamed.clear();
        }
        unnamed.extend(missed);
        Ok(EVERY)
    }
}
