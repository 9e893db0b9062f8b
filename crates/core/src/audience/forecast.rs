//! How many posts an article will have after a day, from how earlier articles went on at the same age.

use chrono::TimeDelta;
use serde::Serialize;
use utoipa::ToSchema;

pub const HORIZON: TimeDelta = TimeDelta::hours(24);

/// With fewer, the interval's ends would each rest on one or two articles.
const LEAST_EXAMPLES: usize = 30;

/// The share of articles that an interval is to hold.
const COVERAGE: f64 = 0.8;

/// An article's posts so far, and at half its age.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Start {
    pub posts: u32,
    pub at_half: u32,
}

impl Start {
    fn size(self) -> f64 {
        f64::from(self.posts).ln_1p()
    }

    /// The share of its posts that came lately. With few posts it leans to a half.
    fn freshness(self) -> f64 {
        (f64::from(self.posts - self.at_half) + 1.0) / (f64::from(self.posts) + 2.0)
    }

    fn distance(self, other: Self) -> f64 {
        (self.size() - other.size()).hypot(4.0 * (self.freshness() - other.freshness()))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, ToSchema)]
pub struct Forecast {
    /// Linked and related posts 24 hours after publication. As many articles end above it as below.
    pub posts: u32,
    /// Eight articles in ten end between these two.
    pub low: u32,
    pub high: u32,
    /// How many earlier articles it rests on.
    pub articles: usize,
}

/// Each of `history` is an earlier article's start at the same age, with its posts at the horizon.
/// The articles that started most alike give the spread of growth, so no shape is assumed for it.
pub fn forecast(start: Start, history: &[(Start, u32)]) -> Option<Forecast> {
    // One that nobody has seen yet grows in another way.
    let mut alike =
        Vec::from_iter(history.iter().filter(|(past, _)| (past.posts == 0) == (start.posts == 0)));
    if alike.len() < LEAST_EXAMPLES {
        return None;
    }
    alike.sort_by(|a, b| start.distance(a.0).total_cmp(&start.distance(b.0)));
    alike.truncate((3 * alike.len().isqrt()).max(LEAST_EXAMPLES));
    let growth = |&&(past, end): &&(Start, u32)| (f64::from(end) + 1.0) / (f64::from(past.posts) + 1.0);
    let mut growths = Vec::from_iter(alike.iter().map(growth));
    growths.sort_by(f64::total_cmp);
    let at = |share: f64| {
        let rank = ((share * (growths.len() + 1) as f64).round() as usize).clamp(1, growths.len());
        ((f64::from(start.posts) + 1.0) * growths[rank - 1] - 1.0).round() as u32
    };
    let tail = (1.0 - COVERAGE) / 2.0;
    Some(Forecast { posts: at(0.5), low: at(tail), high: at(1.0 - tail), articles: growths.len() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_that_is_still_rising_is_forecast_by_those_that_were() {
        let (rising, spent) = (Start { posts: 19, at_half: 2 }, Start { posts: 19, at_half: 18 });
        let history = Vec::from_iter((0..40).flat_map(|more| [(rising, 80 + more), (spent, 19 + more / 10)]));
        let [up, flat] = [rising, spent].map(|start| forecast(start, &history).unwrap());
        assert!((80..up.posts).contains(&up.low) && (up.posts..120).contains(&up.high), "{up:?}");
        assert!(flat.low >= 19 && flat.high <= 22, "{flat:?}");
        assert_eq!(forecast(rising, &history[..29]), None);
    }
}
