//! An article's speed, and the people behind it.

use quick_cache::sync::Cache;
use serde::Serialize;
use utoipa::ToSchema;

use super::{Result, Service};
use crate::audience::{self, Influence, Influencer, Pace};
use crate::records::{ArticleKey, Period, Time};
use crate::store::Tally;

const CACHED_ARTICLES: usize = 1000;

#[derive(Serialize, ToSchema)]
pub struct Momentum {
    #[serde(flatten)]
    pub pace: Pace,
    /// The most tweets in any sixty minutes.
    pub peak_per_hour: usize,
    /// The most influential first.
    pub top_sharers: Vec<Influencer>,
    /// 0 when every tweet has another author, and near 1 when a few accounts wrote most, which is a sign of
    /// bots. Null with fewer than two tweets that name their author.
    pub author_concentration: Option<f32>,
}

impl Momentum {
    pub(super) fn new(tallies: &[&Tally], top_sharers: Vec<Influencer>, end: Time) -> Self {
        let times: Vec<Time> = tallies.iter().filter_map(|tally| tally.time).collect();
        Self {
            pace: Pace::new(
                Pace::spans(end).map(|span| times.iter().filter(|&&time| span.contains(time)).count() as i64),
            ),
            peak_per_hour: audience::peak_per_hour(times),
            top_sharers,
            author_concentration: audience::concentration(tallies.iter().filter_map(|tally| tally.author)),
        }
    }
}

/// The stamp of the article's matches, and the revision of the follows.
type Version = (i64, i64);

pub(super) struct SharerCache(Cache<(ArticleKey, Period), (Version, Vec<Influencer>)>);

impl Default for SharerCache {
    fn default() -> Self {
        Self(Cache::new(CACHED_ARTICLES))
    }
}

impl Service {
    pub(super) async fn top_sharers(&self, article: ArticleKey, period: Period) -> Result<Vec<Influencer>> {
        let Some(stamp) = self.store.matches_stamp(article).await? else { return Ok(Vec::new()) };
        let version = (stamp, self.store.trends_revision().await?);
        if let Some((_, sharers)) =
            self.sharers.0.get(&(article, period)).filter(|(cached, _)| *cached == version)
        {
            return Ok(sharers);
        }
        let keys = self.store.counted_keys(&[article], period).await?.remove(&article).unwrap_or_default();
        let corpus = self.corpus().await?;
        let follows =
            self.store.follows_among(keys.iter().filter_map(|&key| corpus.find(key)?.author())).await?;
        let rank = move || {
            let leaders =
                Influence::of(&audience::docs(&keys, &corpus), &corpus).leaders(&follows, Influencer::SHOWN);
            Influencer::among(&leaders)
        };
        let sharers = self.compute(rank).await?;
        self.sharers.0.insert((article, period), (version, sharers.clone()));
        Ok(sharers)
    }
}
