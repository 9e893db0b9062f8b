//! Average-linkage clustering of articles, which stops where their likeness could be chance.

use std::collections::BinaryHeap;

use chrono::TimeDelta;
use petgraph::unionfind::UnionFind;
use rustc_hash::FxHashMap;

use super::profile::Profile;
use crate::records::Time;
use crate::text::Term;

/// One pair of news articles in a hundred, drawn at random, is this alike.
const CHANCE_LIKENESS: f32 = 0.1;

/// Each tenfold rarer chance adds about this much.
const TENFOLD_STEP: f32 = 0.1;

/// A gap this long between two stories halves their likeness. It is as long as people talk about an article.
const HALF_LIFE: TimeDelta = TimeDelta::days(7);

/// All of a local paper's stories name its town. So this share of a likeness must come from beyond its two
/// heaviest terms.
const LEAST_BREADTH: f32 = 0.25;

/// A pair that fell short is tried again once its stories have grown. Later rounds change next to nothing.
const ROUNDS: usize = 3;

#[derive(Default)]
struct Story {
    members: Vec<usize>,
    /// Of its members' profiles. The mean likeness of two stories' articles is then one dot product.
    sum: FxHashMap<Term, f32>,
    span: Option<(Time, Time)>,
    /// How many articles are near enough in time to resemble one of its own by chance.
    peers: usize,
}

impl Story {
    fn likeness(&self, other: &Self) -> f32 {
        let (small, large) = if self.sum.len() < other.sum.len() { (self, other) } else { (other, self) };
        let shared = small.sum.iter().filter_map(|(term, weight)| Some(weight * large.sum.get(term)?));
        let (mut dot, mut two_heaviest) = (0.0_f32, [0.0_f32; 2]);
        for part in shared {
            dot += part;
            two_heaviest = [two_heaviest[0].max(part), two_heaviest[1].max(part.min(two_heaviest[0]))];
        }
        let dot = dot.min((dot - two_heaviest[0] - two_heaviest[1]) / LEAST_BREADTH);
        let gap = self.span.zip(other.span).map(|(a, b)| a.0.max(b.0) - a.1.min(b.1));
        let half_lives = gap.unwrap_or_default().as_seconds_f32().max(0.0) / HALF_LIFE.as_seconds_f32();
        dot / self.pairs(other) * (-half_lives).exp2()
    }

    fn likeness_needed(&self, other: &Self) -> f32 {
        luckiest_likeness(self.peers.max(other.peers), self.pairs(other))
    }

    fn pairs(&self, other: &Self) -> f32 {
        (self.members.len() * other.members.len()) as f32
    }

    fn join(self, other: Self) -> Self {
        let (small, mut large) = if self.sum.len() < other.sum.len() { (self, other) } else { (other, self) };
        small.sum.into_iter().for_each(|(term, weight)| *large.sum.entry(term).or_default() += weight);
        large.members.extend(small.members);
        large.span = small.span.into_iter().chain(large.span).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        large.peers = large.peers.max(small.peers);
        large
    }
}

/// Groups the `wanted` positions, which are ascending, by those of `pairs` that lie among them.
/// `times` has one for each profile, and is sorted.
pub fn cluster(
    wanted: &[usize],
    pairs: impl Iterator<Item = (usize, usize)>,
    profiles: &[Profile],
    times: &[Option<Time>],
) -> Vec<Vec<usize>> {
    let lone = |&at: &usize| Story {
        members: vec![at],
        sum: profiles[at].terms.iter().copied().collect(),
        span: times[at].map(|time| (time, time)),
        peers: peers(times[at], times),
    };
    let mut stories: Vec<Story> = wanted.iter().map(lone).collect();
    let mut roots = UnionFind::new(stories.len());
    let place = |at: usize| wanted.binary_search(&at).ok();
    let pairs = Vec::from_iter(pairs.filter_map(|(a, b)| place(a).zip(place(b))));
    for _ in 0..ROUNDS {
        join_best_first(&pairs, &mut stories, &mut roots);
    }
    stories.into_iter().map(|story| story.members).filter(|members| !members.is_empty()).collect()
}

/// Two lone articles must be more alike than the luckiest of their peers. Luck averages out over many pairs.
pub fn luckiest_likeness(peers: usize, pairs: f32) -> f32 {
    CHANCE_LIKENESS + TENFOLD_STEP * (peers as f32 / 100.0).log10().max(0.0) / pairs.sqrt()
}

pub fn peers(time: Option<Time>, times: &[Option<Time>]) -> usize {
    let Some(time) = time else { return times.len() };
    let before =
        |limit: TimeDelta| times.partition_point(|other| other.is_none_or(|other| other - time < limit));
    times.partition_point(Option::is_none) + before(HALF_LIFE) - before(-HALF_LIFE)
}

/// A mean never exceeds its best part, so a pair whose stories have grown is only measured again when its
/// old likeness comes to the top. Positive floats are ordered as their bits are.
fn join_best_first(pairs: &[(usize, usize)], stories: &mut [Story], roots: &mut UnionFind<usize>) {
    let mut queue: BinaryHeap<_> = pairs.iter().map(|&(a, b)| (u32::MAX, a, b, 0)).collect();
    let mut measured_at = FxHashMap::default();
    while let Some((likeness, a, b, size_then)) = queue.pop() {
        let (a, b) = (roots.find_mut(a), roots.find_mut(b));
        let size = stories[a].members.len() + stories[b].members.len();
        if a == b {
            continue;
        }
        if size != size_then {
            if measured_at.insert((a.min(b), a.max(b)), size) != Some(size) {
                let likeness = stories[a].likeness(&stories[b]);
                queue.extend((likeness >= CHANCE_LIKENESS).then_some((likeness.to_bits(), a, b, size)));
            }
        } else if f32::from_bits(likeness) >= stories[a].likeness_needed(&stories[b]) {
            roots.union(a, b);
            stories[roots.find(a)] = std::mem::take(&mut stories[a]).join(std::mem::take(&mut stories[b]));
        }
    }
}
