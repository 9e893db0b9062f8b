//! Feedback: what the tweets that seem to be on the story, and those that only resemble it, say about each term.

use rustc_hash::{FxHashMap, FxHashSet};

use super::echo::{Echo, Tally};
use super::prominence::insistence;
use super::seed::{Candidate, Seed, Uses};
use crate::corpus::Doc;
use crate::matching::Evidence;
use crate::matching::model::Model;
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
    /// The seed's terms, then the crowd's own, then the rivals.
    pub echoes: Vec<Echo>,
}

impl<'a> Crowd<'a> {
    /// `None` when no tweet of the pool comes near the story.
    pub fn listen(seed: &Seed, first: &Model, evidence: &Evidence<'a>) -> Option<Self> {
        let rejected: FxHashSet<_> = evidence.marked(false).map(Doc::key).collect();
        let mut hits = search(first, &evidence.pool, BAR);
        hits.retain(|(doc, _)| !rejected.contains(&doc.key()));
        if hits.is_empty() {
            return None;
        }
        let (voices, heard) = surest_first(&mut hits);
        let near = search(first, &evidence.pool, crate::matching::knob("FRINGE", FRINGE.start))
            .into_iter()
            .filter(|hit| hit.1 < FRINGE.end);
        let fringe = voices::sample(near.map(|(doc, _)| doc).collect(), MOST_VOICES);

        let (mut tallies, mut total) = (FxHashMap::<Term, Tally>::default(), Tally::default());
        for (rank, &(doc, score)) in voices.iter().enumerate() {
            let say = (score - BAR) / (1.0 - BAR);
            total.hear(say, rank);
            doc.terms().iter().for_each(|&term| tallies.entry(term).or_default().hear(say, rank));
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
        echoes.extend(take_best(&mut others, Echo::promise, LEAST_PROMISE, MOST_NEW_TERMS));
        let rivals = take_best(&mut others, Echo::rivalry, LEAST_RIVALRY, MOST_RIVALS);
        echoes.extend(rivals.map(|echo| Echo { is_rival: true, ..echo }));
        let sources = voices.into_iter().map(|(doc, _)| doc).chain(fringe).collect();
        Some(Self { sources, heard, total, coverage, echoes })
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
        unheard.by_ref().filter(|&(doc, _)| known.admit(doc)).take(MOST_VOICES).collect();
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
