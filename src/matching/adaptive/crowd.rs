//! Feedback: what the tweets that seem to be on the story, and those that only resemble it, say about each term.

use rustc_hash::FxHashSet;

use super::echo::Echo;
use super::prominence::{insistence, unit};
use super::seed::{Candidate, Seed};
use super::tally::{Tallies, Tally};
use super::uses::Uses;
use crate::corpus::Doc;
use crate::learn::vector::dot;
use crate::matching::Evidence;
use crate::matching::model::{Model, Rule};
use crate::matching::search::search;
use crate::matching::voices::{self, Voices};

/// A crowd takes this many voices of this score. Fewer have little to teach, and listening is the costly part of a fit.
const FEWEST_SURE: usize = 3;
pub const SURE: f32 = 0.6;

/// A crowd that repeats less of the article than this talks of something else, and would lead the profile there.
const LEAST_COVERAGE: f32 = 0.4;

/// A tweet's say grows from nothing at this score, so that none changes a profile by just crossing it.
const BAR: f32 = 0.3;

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
    /// `sure` are the tweets to which `first` gives `SURE` or more. `None` when they make no crowd.
    pub fn listen(
        seed: &Seed,
        first: &Model,
        sure: &[(Doc<'a>, f32)],
        evidence: &Evidence<'a>,
    ) -> Option<Self> {
        let Rule::Calibrated(curve) = first.rule else { return None };
        let rejected: FxHashSet<_> = evidence.marked(false).map(Doc::key).collect();
        let sure = sure.iter().map(|hit| hit.0).filter(|doc| !rejected.contains(&doc.key()));
        if voices::sample(sure.collect(), FEWEST_SURE).len() < FEWEST_SURE {
            return None;
        }
        let mut hits = search(first, &evidence.pool, BAR);
        hits.retain(|(doc, _)| !rejected.contains(&doc.key()));
        let (voices, heard) = surest_first(&mut hits);
        let says = voices.iter().map(|&(doc, score)| (doc, (score - BAR) / (1.0 - BAR)));
        let mut tallies = Tallies::of_voices(says, &first.profile, curve);
        let rarities: Vec<f32> = seed.candidates.iter().map(Candidate::rarity).collect();
        let article = insistence(&seed.candidates, &rarities, seed.linking.len());
        let coverage = coverage(&article, &seed.candidates, &tallies);
        if coverage < LEAST_COVERAGE {
            return None;
        }

        let near = search(first, &evidence.pool, FRINGE.start).into_iter();
        let fringe = near.filter_map(|(doc, score)| (score < FRINGE.end).then_some(doc));
        let fringe = voices::sample(fringe.collect(), MOST_VOICES);
        tallies.count_fringe(&fringe);
        tallies.count_hits(&hits);
        let Tallies { mut by_term, total } = tallies;

        let echo = |candidate: Candidate, tally| {
            Echo::new(candidate, first.profile.weight(candidate.term), tally, total, heard)
        };
        let known =
            |&candidate: &Candidate| echo(candidate, by_term.remove(&candidate.term).unwrap_or_default());
        let mut echoes: Vec<_> = seed.candidates.iter().map(known).collect();

        let candidate =
            |term| Candidate::new(term, Uses::default(), evidence.language).counted_in(&evidence.pool);
        let repeated = by_term.into_iter().filter(|(_, tally)| tally.voices > 1 || tally.fringe > 1);
        let mut others: Vec<_> = repeated.map(|(term, tally)| echo(candidate(term), tally)).collect();
        echoes.extend(take_best(&mut others, Echo::promise, LEAST_PROMISE, MOST_NEW_TERMS));
        let rivals = take_best(&mut others, |echo| echo.rivalry, LEAST_RIVALRY, MOST_RIVALS);
        echoes.extend(rivals.map(|echo| Echo { is_rival: true, ..echo }));

        let core = unit(echoes.iter().map(|echo| echo.core_say * echo.candidate.rarity()).collect());
        let sources = voices.into_iter().map(|(doc, _)| doc).chain(fringe).collect();
        Some(Self { sources, heard, total, coverage, likeness: dot(&article, &core), echoes })
    }

    /// About how many tweets of the pool are on the story. At least one.
    pub fn size(&self) -> f32 {
        self.total.say.total / self.heard + 1.0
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

/// `article` is a unit vector over the candidates.
fn coverage(article: &[f32], candidates: &[Candidate], tallies: &Tallies) -> f32 {
    // A large crowd uses every word now and then.
    let by_chance = 0.5 + tallies.total.say.total / 50.0;
    let repeated = |candidate: &Candidate| {
        tallies
            .by_term
            .get(&candidate.term)
            .map_or(0.0, |tally| tally.say.total / (tally.say.total + by_chance))
    };
    article.iter().zip(candidates).map(|(part, candidate)| part * part * repeated(candidate)).sum()
}
