//! Merges the bursts that are one event under several words.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::{Burst, Trend};
use crate::audience::{author_of, heaviest};
use crate::corpus::Doc;
use crate::text::Term;

/// The surest are kept.
const MAX_TRENDS: usize = 200;

/// A tweet is in a trend once it has this many points: the lead gives them all, and a variant gives one.
const POINTS_NEEDED: u32 = 2;

/// A tweet's points in each trend that it touches.
#[derive(Clone, Default)]
struct Points(Vec<(usize, u32)>);

impl Points {
    fn add(&mut self, trend: usize, points: u32) {
        match self.0.iter_mut().find(|entry| entry.0 == trend) {
            Some(entry) => entry.1 += points,
            None => self.0.push((trend, points)),
        }
    }

    fn trends(&self) -> impl Iterator<Item = usize> {
        self.0.iter().filter(|entry| entry.1 >= POINTS_NEEDED).map(|entry| entry.0)
    }
}

/// Taken surest first, a burst joins the trend with which it shares half of its authors, or half of the lead's.
/// Else it leads a new one, if it still stands without the authors whom other trends explain.
/// `tweets` are ordered by author.
pub fn merge(bursts: &[Burst], tweets: &[Doc]) -> Vec<Trend> {
    let holders = holders(bursts, tweets);
    let mut points = vec![Points::default(); tweets.len()];
    let mut trends: Vec<Trend> = Vec::new();
    for &burst in bursts {
        let holders = &holders[&burst.term];
        let (mut shared, mut unexplained) = (vec![0; trends.len()], 0);
        for by_one_author in holders.chunk_by(|&a, &b| author_of(tweets[a]) == author_of(tweets[b])) {
            let mut joined: Vec<_> = by_one_author.iter().flat_map(|&at| points[at].trends()).collect();
            joined.sort_unstable();
            joined.dedup();
            unexplained += u32::from(joined.is_empty());
            joined.into_iter().for_each(|trend| shared[trend] += 1);
        }
        let close =
            (0..trends.len()).filter(|&at| 2 * shared[at] >= burst.authors.min(trends[at].lead.authors));
        if let Some((trend, _)) = heaviest(close.map(|at| (at, shared[at] as f32)), 1).pop() {
            holders.iter().for_each(|&at| points[at].add(trend, 1));
            trends[trend].variants.push(burst);
        } else if burst.stands_with(unexplained) && trends.len() < MAX_TRENDS {
            holders.iter().for_each(|&at| points[at].add(trends.len(), POINTS_NEEDED));
            trends.push(Trend { lead: burst, variants: Vec::new(), tweets: Vec::new() });
        }
    }
    for (&doc, points) in tweets.iter().zip(&points) {
        points.trends().for_each(|trend| trends[trend].tweets.push(doc.key()));
    }
    for trend in &mut trends {
        trend.variants.sort_by_key(|burst| Reverse(burst.authors));
        trend.tweets.sort_unstable();
    }
    trends
}

fn holders(bursts: &[Burst], tweets: &[Doc]) -> FxHashMap<Term, Vec<usize>> {
    let mut holders: FxHashMap<_, _> = bursts.iter().map(|burst| (burst.term, Vec::new())).collect();
    for (at, &doc) in tweets.iter().enumerate() {
        for term in doc.terms_and_tags() {
            holders.entry(term).and_modify(|holders| holders.push(at));
        }
    }
    holders
}
