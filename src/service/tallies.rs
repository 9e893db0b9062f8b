//! The tweets that count for an article, kept in memory until they change.

use std::sync::Arc;

use quick_cache::Weighter;
use quick_cache::sync::Cache;

use super::{Result, Service};
use crate::records::ArticleKey;
use crate::store::Tally;

/// About 100 MB.
const CACHED_TALLIES: u64 = 1_500_000;

type Stamped = (i64, Arc<Vec<Tally>>);

#[derive(Clone)]
struct ByLength;

impl Weighter<ArticleKey, Stamped> for ByLength {
    fn weight(&self, _: &ArticleKey, (_, tallies): &Stamped) -> u64 {
        1 + tallies.len() as u64
    }
}

pub(super) struct TallyCache(Cache<ArticleKey, Stamped, ByLength>);

impl Default for TallyCache {
    fn default() -> Self {
        // Few expected items make for one shard, so that a single large article fits.
        Self(Cache::with_weighter(32, CACHED_TALLIES, ByLength))
    }
}

impl Service {
    pub(super) async fn tallies(&self, article: ArticleKey) -> Result<Arc<Vec<Tally>>> {
        let Some(stamp) = self.store.matches_stamp(article).await? else { return Ok(Arc::default()) };
        if let Some((_, tallies)) = self.tallies.0.get(&article).filter(|(cached, _)| *cached == stamp) {
            return Ok(tallies);
        }
        let tallies = Arc::new(self.store.tallies(article).await?);
        self.tallies.0.insert(article, (stamp, tallies.clone()));
        Ok(tallies)
    }
}
