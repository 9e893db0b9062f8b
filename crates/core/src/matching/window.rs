//! When a tweet's text can count for an article.

use chrono::TimeDelta;
use serde::{Deserialize, Serialize};

use crate::links;
use crate::records::{Article, Period, Time};

/// Talk of a story starts before it is written up, and is mostly over in a week.
const BEFORE: TimeDelta = TimeDelta::days(1);
const AFTER: TimeDelta = TimeDelta::days(7);

/// A week with less than this part of the busiest week's links holds strays, such as one with a wrong date.
const STRAY_WEEK: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Window {
    Fixed(Period),
    /// The article has no date, so its first linking tweets give one. `month` is what its address allows.
    ByLinks {
        month: Period,
        updated_at: Option<Time>,
    },
}

impl Window {
    pub fn of(article: &Article) -> Self {
        let Article { published_at, updated_at, chosen_window: chosen, .. } = *article;
        if published_at.is_some() || chosen != Period::ALWAYS {
            let (opens, closes) = (
                published_at.map(|time| time - BEFORE),
                published_at.max(updated_at).map(|time| time + AFTER),
            );
            return Self::Fixed(Period { from: chosen.from.or(opens), to: chosen.to.or(closes) });
        }
        match links::date_in(&article.url).unwrap_or_default() {
            day @ Period { from: Some(from), to: Some(to) } if to - from == TimeDelta::days(1) => {
                Self::Fixed(around(day, updated_at))
            }
            month => Self::ByLinks { month, updated_at },
        }
    }

    /// That of an article with this date and no other.
    pub fn around(published_at: Time) -> Period {
        around(Period::between(published_at, published_at), None)
    }

    /// When the article's news broke, if the hours since then can be held against a post. They cannot where its date is
    /// only a guess, or where an editor or a later update has stretched its window.
    pub fn news_time(article: &Article, window: Period) -> Option<Time> {
        let is_usual = |&time: &Time| {
            window.from >= Some(time - BEFORE) && window.to.is_some_and(|to| to <= time + AFTER + BEFORE)
        };
        article.published_at.filter(is_usual)
    }

    /// `linked_at` gives the times of the tweets that link the article, and is called only if they matter.
    pub fn period(self, linked_at: impl FnOnce() -> Vec<Time>) -> Period {
        match self {
            Self::Fixed(period) => period,
            Self::ByLinks { month, updated_at } => {
                let mut times = linked_at();
                times.retain(|&time| month.contains(time));
                around(first_of(times).map_or(month, |first| Period::between(first, first)), updated_at)
            }
        }
    }
}

/// For an article that was published at some time in `published`.
fn around(published: Period, updated_at: Option<Time>) -> Period {
    let from = published.from.map(|from| updated_at.map_or(from, |updated| updated.min(from)) - BEFORE);
    Period { from, to: published.to.max(updated_at).map(|to| to + AFTER) }
}

/// The earliest that is no stray.
fn first_of(mut times: Vec<Time>) -> Option<Time> {
    times.sort_unstable();
    let in_week_from = |at: usize| times.partition_point(|&time| time < times[at] + AFTER) - at;
    let busiest = (0..times.len()).map(in_week_from).max()?;
    (0..times.len()).find(|&at| STRAY_WEEK * in_week_from(at) >= busiest).map(|at| times[at])
}
