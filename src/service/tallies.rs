//! The tweets that count for an article, kept in memory and topped up as more arrive.

use std::sync::Arc;

use quick_cache::Weighter;
use quick_cache::sync::Cache;

use super::{Result, Service};

use crate::records::ArticleKey;
use crate::store::Tallies;

/// About 100 MB.
const CACHED_TALLIES: u64 = 1_250_000;

#[derive(Clone)]
struct ByLength;

impl Weighter<ArticleKey, Arc<Tallies>> for ByLength {
    fn weight(&self, _: &ArticleKey, tallies: &Arc<Tallies>) -> u64 {
        1 + tallies.tweets.len() as u64
    }
}

pub(super) struct TallyCache(Cache<ArticleKey, Arc<Tallies>, ByLength>);

impl Default for TallyCache {
    fn default() -> Self {
        // Few expected items make for one shard, so that a single large article fits.
        Self(Cache::with_weighter(32, CACHED_TALLIES, ByLength))
    }
}

impl Service {
    pub(super) async fn tallies(&self, article: ArticleKey) -> Result<Arc<Tallies>> {
        let known = self.tallies.0.get(&article);
        let mut read = self.store.tallies(article, known.as_ref().map(|known| known.added)).await?;
        match known {
            Some(known) if known.epoch != read.epoch => read = self.store.tallies(article, None).await?,
            Some(known) if read.tweets.is_empty() => return Ok(known),
            Some(known) => read.tweets.extend_from_slice(&known.tweets),
            None => {}
        }
        let tallies = Arc::new(read);
        self.tallies.0.insert(article, tallies.clone());
        Ok(tallies)
    }
}
