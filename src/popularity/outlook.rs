//! How an article does against its outlet's usual, and where it is heading.

use std::sync::Arc;
use std::time::Duration;

use chrono::{DurationRound, TimeDelta, Utc};
use newsecho_core::audience::{self, Forecast, HORIZON, Start, end_of};
use newsecho_core::records::{ArticleId, Period, Time};
use serde::Serialize;
use utoipa::ToSchema;

use super::Popularity;
use super::sql::{self, PastArticle, STEP, WEEK};
use crate::runtime::{Entry, Error, Result};

const HISTORY: TimeDelta = TimeDelta::days(90);

/// Of the outlet's other articles. Fewer have no usual.
const LEAST_PEERS: usize = 5;

/// A history of so many articles is costly to read, and a few more tweets do not move it.
const LARGE_HISTORY: usize = 200;
const LARGE_HISTORY_KEPT: Duration = Duration::from_mins(5);

#[derive(Default, Serialize, ToSchema)]
pub struct Outlook {
    /// At the newest tweet, up to a week. Null, like the rest, for an article that has no `published_at` or is under ten minutes old.
    pub age_hours: Option<f64>,
    /// Its linked and related posts by that age.
    pub posts: Option<u32>,
    /// Null unless five other articles of its outlet have reached that age.
    pub usual: Option<Usual>,
    /// Null once it is a day old, and until 30 earlier articles have been followed for a day.
    pub forecast: Option<Forecast>,
}

#[derive(Serialize, ToSchema)]
pub struct Usual {
    /// The median of the outlet's other articles of the last 90 days, at the same age.
    pub posts: u32,
    /// The share of them that had fewer than this one.
    pub ahead_of: f64,
    pub articles: usize,
}

impl Popularity {
    /// As it could have been known at `at`.
    pub async fn outlook(&self, id: &ArticleId, at: Option<Time>) -> Result<Outlook> {
        let (article, corpus) = (self.articles.article(id).await?, self.tweets.corpus().await?);
        let now = end_of(Period { from: None, to: at }, &corpus, Utc::now());
        // In whole double steps, so that half the age is in whole steps too.
        let age = |published: Time| {
            STEP * 2 * ((now - published).min(WEEK).num_seconds() / (STEP * 2).num_seconds()) as i32
        };
        let aged = article.published_at.map(|published| (published, age(published)));
        let (Some((published, age)), Some((first_tweet, _))) =
            (aged.filter(|(_, age)| *age > TimeDelta::zero()), corpus.dated(Period::ALWAYS).span())
        else {
            return Ok(Outlook::default());
        };
        let tallies = self.tallies(article.key).await?;
        let posts_at = |age| {
            let so_far = Period::between(published - WEEK, published + age);
            tallies.tweets.iter().filter(|tally| so_far.selects(tally.time)).count() as u32
        };
        let start = Start { posts: posts_at(age), at_half: posts_at(age / 2) };

        let history = self.history(now).await?;
        // One from before the tweets begin would look as if nobody had cared.
        let others =
            history.iter().filter(|past| past.key != article.key && past.published_at >= first_tweet - STEP);
        let aged = |age| others.clone().filter(move |past| past.published_at + age <= now);
        let mut peers = Vec::from_iter(
            aged(age).filter(|past| past.domain == article.domain).map(|past| past.posts_at(age)),
        );
        peers.sort_unstable();
        let usual = || Usual {
            posts: peers[peers.len() / 2],
            ahead_of: peers.partition_point(|&posts| posts < start.posts) as f64 / peers.len() as f64,
            articles: peers.len(),
        };
        let example = |past: &PastArticle| {
            (Start { posts: past.posts_at(age), at_half: past.posts_at(age / 2) }, past.posts_at(HORIZON))
        };
        Ok(Outlook {
            age_hours: Some(age.as_seconds_f64() / 3600.0),
            posts: Some(start.posts),
            usual: (peers.len() >= LEAST_PEERS).then(usual),
            forecast: (age < HORIZON)
                .then(|| audience::forecast(start, &Vec::from_iter(aged(HORIZON).map(example))))
                .flatten(),
        })
    }

    async fn history(&self, now: Time) -> Result<Arc<Vec<PastArticle>>> {
        let end = now.duration_round_up(TimeDelta::hours(1)).map_err(Error::internal)?;
        let version = self.changes.refresh().await?.sum_of_versions();
        let serves = |last: &Entry<i64, Arc<Vec<_>>>, &version: &i64| {
            last.basis == version || (last.value.len() >= LARGE_HISTORY && last.age() < LARGE_HISTORY_KEPT)
        };
        let read = |_| async { Ok(Arc::new(sql::past_articles(&self.db, end - HISTORY, end).await?)) };
        self.histories.get_if(&end.timestamp(), version, serves, read).await
    }
}
