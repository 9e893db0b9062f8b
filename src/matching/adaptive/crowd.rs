//! Feedback: what the tweets that seem to be on the story, and those that only resemble it, say about each term.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Curve;
use super::echo::{Echo, Tally};
use super::prominence::{insistence, unit};
use super::seed::{Candidate, Seed};
use super::uses::Uses;
use crate::corpus::Doc;
use crate::learn::vector::dot;
use crate::matching::Evidence;
use crate::matching::knob;
use crate::matching::model::{Model, Rule, sigmoid};
use crate::matching::search::search;
use crate::matching::voices::{self, Voices};
use crate::text::Term;

/// A tweet's say grows from nothing at this score, so that none changes a profile by just crossing it.
const BAR: f32 = 0.18;

/// The scores of the fringe: the tweets that share a word or two with the story, mostly by chance.
const FRINGE: std::ops::Range<f32> = 0.003..0.7;

const MOST_VOICES: usize = 320;
const MOST_NEW_TERMS: usize = 60;
const MOST_RIVALS: usize = 50;

/// These bound the size of a model, more than its quality.
const LEAST_PROMISE: f32 = 0.1;
const LEAST_RIVALRY: f32 = 0.5;

pub struct Crowd<'a> {
    /// The voices of the crowd and of its fringe.
    pub sources: Vec<Doc<'a>>,
    /// The share of the crowd's tweets that its voices stand for.
    pub heard: f32,
    /// All voices together.
    pub total: Tally,
    /// The share of the article that the crowd repeats. Low when it is about something else with the same names.
    pub coverage: f32,
    /// The cosine between the article and the crowd's core.
    pub likeness: f32,
    /// The seed's terms, then the crowd's own, then the rivals.
    pub echoes: Vec<Echo>,
}

impl<'a> Crowd<'a> {
    /// `None` when no tweet of the pool comes near the story.
    pub fn listen(seed: &Seed, first: &Model, evidence: &Evidence<'a>) -> Option<Self> {
        let rejected: FxHashSet<_> = evidence.marked(false).map(Doc::key).collect();
        let mut hits = search(first, &evidence.pool, knob!("BAR", BAR));
        hits.retain(|(doc, _)| !rejected.contains(&doc.key()));
        if hits.is_empty() {
            return None;
        }
        let (voices, heard) = surest_first(&mut hits);
        let near = search(first, &evidence.pool, crate::matching::knob!("FRINGE", FRINGE.start))
            .into_iter()
            .filter(|hit| hit.1 < FRINGE.end);
        let fringe = voices::sample(near.map(|(doc, _)| doc).collect(), knob!("FVOICES", 320.0) as usize);

        let (mut tallies, mut total) = (FxHashMap::<Term, Tally>::default(), Tally::default());
        let mut weights = Vec::new();
        for (rank, &(doc, score)) in voices.iter().enumerate() {
            let say = (score - knob!("BAR", BAR)) / (1.0 - knob!("BAR", BAR));
            total.hear(say, rank);
            weights.clear();
            weights.extend(doc.terms().iter().map(|&term| first.profile.weight(term)));
            let (sum, length) = (weights.iter().sum::<f32>(), weights.len());
            let (mut best, mut next) = (0.0_f32, 0.0_f32);
            weights.iter().for_each(|&weight| (best, next) = (best.max(weight), next.max(best.min(weight))));
            let excess = Curve::excess(length);
            let Rule::Calibrated(curve) = first.rule else { unreachable!() };
            let belief = |sum: f32| sigmoid(curve.log_odds_at(sum.max(0.0), excess) / 2.0);
            let (whole, less_best) = (belief(sum), belief(sum - best));
            total.support += less_best;
            total.far_support += belief(sum - best - next);
            for (&term, &weight) in doc.terms().iter().zip(&weights) {
                let tally = tallies.entry(term).or_default();
                tally.hear(say, rank);
                let partner = if weight == best { next } else { best };
                tally.support += if weight == 0.0 { whole } else { belief(sum - weight) };
                tally.far_support += if weight == 0.0 { less_best } else { belief(sum - weight - partner) };
            }
        }
        total.fringe = fringe.len() as u32;
        for term in fringe.iter().flat_map(|doc| doc.terms()) {
            tallies.entry(*term).or_default().fringe += 1;
        }
        for term in hits.iter().flat_map(|(doc, _)| doc.terms()) {
            tallies.entry(*term).and_modify(|tally| tally.hits += 1);
        }

        let echo = |candidate: Candidate, tally| {
            Echo::new(candidate, first.profile.weight(candidate.term), tally, total, heard)
        };
        let known =
            |&candidate: &Candidate| echo(candidate, tallies.remove(&candidate.term).unwrap_or_default());
        let mut echoes: Vec<_> = seed.candidates.iter().map(known).collect();
        let coverage = coverage(seed, &echoes, total.say.total);

        let candidate =
            |term| Candidate::new(term, Uses::default(), evidence.language).counted_in(&evidence.pool);
        let repeated = tallies.into_iter().filter(|(_, tally)| tally.voices > 1 || tally.fringe > 1);
        let mut others: Vec<_> = repeated.map(|(term, tally)| echo(candidate(term), tally)).collect();
        echoes.extend(take_best(&mut others, Echo::promise, LEAST_PROMISE, knob!("NEW", 60.0) as usize));
        let rivals = take_best(&mut others, Echo::rivalry, LEAST_RIVALRY, knob!("RIVALS", 50.0) as usize);
        echoes.extend(rivals.map(|echo| Echo { is_rival: true, ..echo }));
        let likeness = likeness(seed, &echoes);
        let sources = voices.into_iter().map(|(doc, _)| doc).chain(fringe).collect();
        Some(Self { sources, heard, total, coverage, likeness, echoes })
    }
}

fn take_best(
    echoes: &mut Vec<Echo>,
    worth: fn(&Echo) -> f32,
    least: f32,
    most: usize,
) -> impl Iterator<Item = Echo> {
    echoes.sort_by_cached_key(|echo| {
        (std::cmp::Reverse(worth(echo).max(least).to_bits()), echo.candidate.term)
    });
    let worthy = echoes.partition_point(|echo| worth(echo) > least);
    echoes.drain(..worthy.min(most))
}

/// A sample of the voices among `hits`, and the share of the hits that it stands for.
fn surest_first<'a>(hits: &mut [(Doc<'a>, f32)]) -> (Vec<(Doc<'a>, f32)>, f32) {
    hits.sort_by_cached_key(|(doc, _)| doc.key());
    let (mut known, mut unheard) = (Voices::default(), hits.iter().copied());
    let mut voices: Vec<_> =
        unheard.by_ref().filter(|&(doc, _)| known.admit(doc)).take(knob!("VOICES", 320.0) as usize).collect();
    voices.sort_by(|a, b| b.1.total_cmp(&a.1));
    (voices, 1.0 - unheard.len() as f32 / hits.len() as f32)
}

fn coverage(seed: &Seed, echoes: &[Echo], say: f32) -> f32 {
    // A large crowd uses every word now and then.
    let by_chance = 0.5 + say / 50.0;
    let rarities: Vec<f32> = seed.candidates.iter().map(Candidate::rarity).collect();
    let parts = insistence(&seed.candidates, &rarities, seed.linking.len());
    parts
        .iter()
        .zip(echoes)
        .map(|(part, echo)| part * part * echo.whole_say / (echo.whole_say + by_chance))
        .sum()
}

fn likeness(seed: &Seed, echoes: &[Echo]) -> f32 {
    let rarities: Vec<f32> = seed.candidates.iter().map(Candidate::rarity).collect();
    let core = unit(echoes.iter().map(|echo| echo.core_say * echo.candidate.rarity()).collect());
    dot(&insistence(&seed.candidates, &rarities, seed.linking.len()), &core)
}
