//! Who wrote a post. An author is an account on a platform and, for Mastodon, on an instance.

use super::Tweet;

/// A record that names no platform shares Twitter's names, as it shares its ids.
pub const TWITTER: &str = "twitter";
const MASTODON: &str = "mastodon";

/// What a post says of its author.
#[derive(Debug, Clone, Copy)]
pub struct Byline<'a> {
    pub post: &'a str,
    pub platform: Option<&'a str>,
    pub author: Option<&'a str>,
    pub author_id: Option<&'a str>,
}

impl Tweet {
    pub fn byline(&self) -> Byline<'_> {
        Byline {
            post: self.id.as_str(),
            platform: self.platform.as_deref(),
            author: self.author.as_deref(),
            author_id: self.author_id.as_deref(),
        }
    }
}

impl<'a> Byline<'a> {
    pub fn platform(&self) -> &'a str {
        self.platform.unwrap_or(TWITTER)
    }

    /// That of an account which the post mentions or credits.
    pub fn naming(&self, handle: &'a str) -> Self {
        Self { author: Some(handle), author_id: None, ..*self }
    }

    /// In lower case, and unique on its platform. Mastodon leaves the instance out of a local account's handle.
    pub fn handle(&self) -> Option<String> {
        let handle = self.author?.trim_start_matches('@').to_lowercase();
        Some(match self.instance().filter(|_| !handle.contains('@')) {
            Some(instance) => format!("{handle}@{instance}"),
            None => handle,
        })
    }

    /// Unique on its platform, and the same after a change of handle.
    pub fn account_id(&self) -> Option<String> {
        let id = self.author_id?;
        Some(match (self.instance(), self.author) {
            // A Mastodon account has two addresses, and a number on each instance, but its name never changes.
            (Some(instance), Some(handle)) => format!("{}@{instance}", local_part(handle).to_lowercase()),
            _ => id.to_owned(),
        })
    }

    fn instance(&self) -> Option<String> {
        let host = |address: &str| Some(address.split_once("://")?.1.split('/').next()?.to_lowercase());
        (self.platform() == MASTODON).then(|| self.author_id.and_then(host).or_else(|| host(self.post)))?
    }
}

/// A handle without its `@` and its instance.
pub fn local_part(handle: &str) -> &str {
    handle.trim_start_matches('@').split('@').next().unwrap_or_default()
}
