//! Feedback: what the tweets that seem to be on the story say about each term.

use rustc_hash::{FxHashMap, FxHashSet};

use super::seed::{Candidate, Seed, Uses};
use crate::corpus::Doc;
use crate::matching::Evidence;
use crate::matching::model::Model;
use crate::matching::search::search;
use crate::matching::voices::Voices;
use crate::text::Term;

/// A tweet's say grows from nothing at this score, so that none changes a profile by just crossing it.
const BAR: f32 = 0.18;

const MOST_VOICES: usize = 320;

/// The voice of this rank, by score, has half a say in the core.
const CORE_RANK: f32 = 30.0;

const MOST_NEW_TERMS: usize = 60;

/// A new term must promise this much. It bounds the size of a model, more than its quality.
const LEAST_PROMISE: f32 = 0.1;

pub struct Crowd<'a> {
    pub voices: Vec<Doc<'a>>,
    /// The say of all voices together, and that of the core: the surest of them.
    pub say: f32,
    pub core_say: f32,
    /// The seed's terms, then the new ones.
    pub echoes: Vec<Echo>,
}

/// How the crowd uses a term. The loudest voice is left out of it, so that no tweet vouches for itself.
#[derive(Debug, Clone, Copy)]
pub struct Echo {
    pub candidate: Candidate,
    pub first_weight: f32,
    pub say: f32,
    pub core_say: f32,
    /// The share of the pool's tweets with this term that are on the story.
    pub precision: f32,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    say: Say,
    core_say: Say,
    voices: u32,
    hits: u32,
}

#[derive(Clone, Copy, Default)]
struct Say {
    total: f32,
    loudest: f32,
}

impl Say {
    fn add(&mut self, say: f32) {
        self.total += say;
        self.loudest = self.loudest.max(say);
    }

    fn without_loudest(self) -> f32 {
        self.total - self.loudest
    }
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
        let (mut tallies, mut total) = (FxHashMap::<Term, Tally>::default(), Tally::default());
        for (rank, &(doc, score)) in voices.iter().enumerate() {
            let say = (score - BAR) / (1.0 - BAR);
            let count = |tally: &mut Tally| {
                tally.say.add(say);
                tally.core_say.add(say / (1.0 + (rank as f32 / CORE_RANK).powi(2)));
                tally.voices += 1;
            };
            count(&mut total);
            doc.terms().iter().for_each(|&term| count(tallies.entry(term).or_default()));
        }
        tallies.retain(|_, tally| tally.voices > 1);
        for term in hits.iter().flat_map(|(doc, _)| doc.terms()) {
            tallies.entry(*term).and_modify(|tally| tally.hits += 1);
        }

        let echo = |candidate, tally| Echo::new(candidate, tally, heard, first);
        let known =
            |&candidate: &Candidate| echo(candidate, tallies.remove(&candidate.term).unwrap_or_default());
        let mut echoes: Vec<_> = seed.candidates.iter().map(known).collect();
        let candidate =
            |term| Candidate::new(term, Uses::default(), evidence.language).counted_in(&evidence.pool);
        let mut new: Vec<_> = tallies.into_iter().map(|(term, tally)| echo(candidate(term), tally)).collect();
        new.retain(|echo| echo.promise() > LEAST_PROMISE);
        new.sort_by_cached_key(|echo| (std::cmp::Reverse(echo.promise().to_bits()), echo.candidate.term));
        echoes.extend(new.into_iter().take(MOST_NEW_TERMS));
        let voices = voices.into_iter().map(|(doc, _)| doc).collect();
        Some(Self { voices, say: total.say.total, core_say: total.core_say.total, echoes })
    }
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

impl Echo {
    fn new(candidate: Candidate, tally: Tally, heard: f32, first: &Model) -> Self {
        let elsewhere = (candidate.in_pool - tally.hits as f32) * heard;
        // A small pool, or one collected for this very story, lacks the term's other uses.
        let unseen = 2.0 + 1000.0 * candidate.expected;
        let say = tally.say.without_loudest();
        Self {
            candidate,
            first_weight: first.profile.weight(candidate.term),
            say,
            core_say: tally.core_say.without_loudest(),
            precision: say / (tally.voices as f32 + elsewhere + unseen),
        }
    }

    fn promise(&self) -> f32 {
        self.say * (10.0 * self.precision).ln_1p()
    }
}
