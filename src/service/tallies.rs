//! The tweets that count for an article, kept in memory and topped up as more arrive.

use std::hash::Hash;
use std::sync::Arc;

use quick_cache::Weighter;
use quick_cache::sync::Cache;

use super::{Result, Service};
use crate::corpus::TweetKey;
use crate::records::{ArticleKey, Period};
use crate::store::Tallies;

/// About 100 MB.
const CACHED_TALLIES: u64 = 1_250_000;

const CACHED_DIGESTS: usize = 4096;

/// A digest stands until its tweets have grown by one in so many.
const DIGEST_GROWTH: usize = 100;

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

/// Figures that are slow to work out from a large article's tweets, and that a few more do not move.
/// `Extra` is whatever else they depend on.
pub(super) struct Digests<Digest, Extra = ()>(Cache<(i64, Period, Extra), (usize, Digest)>);

impl<Digest: Clone, Extra: Eq + Hash> Default for Digests<Digest, Extra> {
    fn default() -> Self {
        Self(Cache::new(CACHED_DIGESTS))
    }
}

impl<Digest: Clone, Extra: Eq + Hash> Digests<Digest, Extra> {
    /// `digest` gets the tweets of `period`, in a fixed order that is as good as random.
    pub async fn of<Pending: Future<Output = Result<Digest>>>(
        &self,
        tallies: &Tallies,
        period: Period,
        extra: Extra,
        digest: impl FnOnce(Vec<TweetKey>) -> Pending,
    ) -> Result<Digest> {
        let selected = || tallies.tweets.iter().filter(|tally| period.selects(tally.time));
        let (question, size) = ((tallies.epoch, period, extra), selected().count());
        let stands = |&(then, _): &(usize, _)| (then..=then + then / DIGEST_GROWTH).contains(&size);
        if let Some((_, known)) = self.0.get(&question).filter(stands) {
            return Ok(known);
        }
        let mut keys: Vec<_> = selected().map(|tally| tally.key).collect();
        keys.sort_unstable();
        let digest = digest(keys).await?;
        self.0.insert(question, (size, digest.clone()));
        Ok(digest)
    }
}
