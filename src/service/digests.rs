//! Figures that are slow to work out from a large article's tweets, and that a few more do not move.

use std::hash::Hash;

use quick_cache::sync::Cache;

use super::Result;
use crate::corpus::TweetKey;
use crate::records::Period;
use crate::store::Tallies;

const CACHED_DIGESTS: usize = 4096;

/// A digest stands until its tweets have grown by one in so many.
const DIGEST_GROWTH: usize = 100;

/// `Extra` is whatever else a digest depends on.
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
        let selected = || tallies.tweets.iter().filter(|tally| !tally.expired && period.selects(tally.time));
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
