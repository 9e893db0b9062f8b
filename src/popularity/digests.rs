//! Figures that are slow to work out from a large article's tweets, and that a few more do not move.

use newsecho_core::corpus::TweetKey;
use newsecho_core::records::Period;
use serde::Serialize;
use utoipa::ToSchema;

use super::sql::Tallies;
use crate::runtime::{Cache, Entry, Result};

/// Counts of tweets, judged by their words: the encoder would take seconds.
#[derive(Debug, Clone, Copy, Default, Serialize, ToSchema)]
pub struct Sentiment {
    /// How many were judged: those in English or Turkish among all the tweets, or among a random 400.
    pub sample: usize,
    pub positive: usize,
    pub neutral: usize,
    pub negative: usize,
}

const CACHED_DIGESTS: usize = 4096;

/// A digest stands until its tweets have grown by one in so many.
const DIGEST_GROWTH: usize = 100;

/// By the epoch of an article's matches, which no other article shares, and the period.
pub struct Digests<Digest>(Cache<(i64, Period), (usize, i64), Digest>);

impl<Digest: Clone> Default for Digests<Digest> {
    fn default() -> Self {
        Self(Cache::new(CACHED_DIGESTS))
    }
}

impl<Digest: Clone> Digests<Digest> {
    /// `digest` gets the tweets of `period`, in a fixed order that is as good as random. `revision` is that of whatever
    /// else it depends on.
    pub async fn of<Pending: Future<Output = Result<Digest>>>(
        &self,
        tallies: &Tallies,
        period: Period,
        revision: i64,
        digest: impl FnOnce(Vec<TweetKey>) -> Pending,
    ) -> Result<Digest> {
        let selected = || tallies.tweets.iter().filter(|tally| !tally.expired && period.selects(tally.time));
        let serves = |last: &Entry<(usize, i64), _>, &(size, _): &(usize, i64)| {
            let (then, then_revision) = last.basis;
            then_revision == revision && (then..=then + then / DIGEST_GROWTH).contains(&size)
        };
        let make = |_| {
            let mut keys: Vec<_> = selected().map(|tally| tally.key).collect();
            keys.sort_unstable();
            digest(keys)
        };
        self.0.get_if(&(tallies.epoch, period), (selected().count(), revision), serves, make).await
    }
}
