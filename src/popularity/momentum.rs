//! An article's speed, and the people behind it.

use newsecho_core::audience::{self, Influence, Influencer, Pace};
use newsecho_core::corpus::{AuthorKey, TweetKey};
use newsecho_core::records::{Period, Time};
use serde::Serialize;
use utoipa::ToSchema;

use super::Popularity;
use super::sql::Tallies;
use crate::counting::sql::Tally;
use crate::follows;
use crate::runtime::Result;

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
    pub fn new(
        tallies: &[&Tally],
        accounts: Vec<AuthorKey>,
        top_sharers: Vec<Influencer>,
        end: Time,
    ) -> Self {
        let times: Vec<Time> = tallies.iter().filter_map(|tally| tally.time).collect();
        Self {
            pace: Pace::of(&times, end),
            peak_per_hour: audience::peak_per_hour(times),
            top_sharers,
            author_concentration: audience::concentration(accounts.into_iter()),
        }
    }
}

impl Popularity {
    pub async fn top_sharers(&self, tallies: &Tallies, period: Period) -> Result<Vec<Influencer>> {
        let rank = |keys: Vec<TweetKey>| async move {
            let corpus = self.tweets.corpus().await?;
            let authors = Vec::from_iter(tallies.tweets.iter().filter_map(|tally| tally.author));
            let follows = follows::sql::follows_among(&self.db, authors).await?;
            self.admission
                .compute(move || {
                    let influence = Influence::of(&audience::docs(&keys, &corpus), &corpus);
                    Influencer::among(&influence.leaders(&follows, Influencer::SHOWN))
                })
                .await
        };
        self.sharers.of(tallies, period, follows::sql::trends_revision(&self.db).await?, rank).await
    }
}
