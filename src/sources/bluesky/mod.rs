//! Bluesky: all posts from a Jetstream, and from its API the handles and the posts that came before an article.

mod jetstream;
mod profiles;
mod search;

use std::sync::Mutex;

use url::Url;

use super::collector::Collector;

impl Collector {
    pub(super) async fn follow_bluesky(&self) {
        let stream = self.repeat(None, || self.listen_to_jetstream());
        let Some(api) = self.settings.api_url.as_deref().and_then(|url| Url::parse(url).ok()) else {
            return stream.await;
        };
        let unnamed = Mutex::default();
        tokio::join!(
            stream,
            self.repeat(Some("looking up handles"), || self.name_authors(&api, &unnamed)),
            self.repeat(Some("searching for earlier posts"), || self.search_bluesky(&api)),
        );
    }
}
