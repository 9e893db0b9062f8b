//! An article's speed, and the people behind it.

use serde::Serialize;
use utoipa::ToSchema;

use super::digests::Digests;
use super::{Result, Service};
use crate::audience::{self, Influence, Influencer, Pace};
use crate::corpus::{AuthorKey, TweetKey};
use crate::records::{Period, Time};
use crate::store::{Tallies, Tally};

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
    /// `accounts` has an item for each tweet that names its author.
    pub(super) fn new(
        tallies: &[&Tally],
        accounts: Vec<AuthorKey>,
        top_sharers: Vec<Influencer>,
        end: Time,
    ) -> Self {
        let times: Vec<Time> = tallies.iter().filter_map(|tally| tally.time).collect();
        Self {
            pace: Pace::new(
                Pace::spans(end).map(|span| times.iter().filter(|&&time| span.contains(time)).count() as i64),
            ),
            peak_per_hour: audience::peak_per_hour(times),
            top_sharers,
            author_concentration: audience::concentration(accounts.into_iter()),
        }
    }
}

/// Also by the revision of the follows.
pub(super) type SharerCache = Digests<Vec<Influencer>, i64>;

impl Service {
    pub(super) async fn top_sharers(&self, tallies: &Tallies, period: Period) -> Result<Vec<Influencer>> {
        let rank = |keys: Vec<TweetKey>| async move {
            let corpus = self.corpus().await?;
            let authors = Vec::from_iter(tallies.tweets.iter().filter_map(|tally| tally.author));
            let follows = self.store.follows_among(authors).await?;
            self.compute(move || {
                let influence = Influence::of(&audience::docs(&keys, &corpus), &corpus);
                Influencer::among(&influence.leaders(&follows, Influencer::SHOWN))
            })
            .await
        };
        self.sharers.of(tallies, period, self.store.trends_revision().await?, rank).await
    }
}
