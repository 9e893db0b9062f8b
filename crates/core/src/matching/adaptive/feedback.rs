//! Pseudo-relevance feedback. The feedback set is the tweets that the first pass finds. The near misses are those that
//! only share a word or two with the story, mostly by chance. Together they show which terms tell the story apart.

use rustc_hash::FxHashSet;

use super::candidate::Candidate;
use super::prominence::{insistence, unit};
use super::seed::Seed;
use super::term_counts::{AllCounts, TermCounts};
use super::term_feedback::TermFeedback;
use crate::corpus::Doc;
use crate::learn::vector::dot;
use crate::matching::Evidence;
use crate::matching::distinct::{self, DistinctTweets};
use crate::matching::model::{Model, Rule};
use crate::matching::search::search;
use crate::matching::uses::Uses;

/// A feedback set needs this many distinct tweets of this score. Fewer teach little, and feedback is the costly step.
const FEWEST_SURE: usize = 3;
pub const SURE: f32 = 0.6;

/// A set that repeats less of the article than this is about something else, and would lead the profile there.
const LEAST_COVERAGE: f32 = 0.4;

/// A tweet's relevance grows from zero at this score, so that just crossing it changes no profile.
const BAR: f32 = 0.3;

const NEAR_MISS_SCORES: std::ops::Range<f32> = 0.003..0.7;

const MOST_SAMPLED: usize = 320;
const MOST_NEW_TERMS: usize = 60;
const MOST_RIVALS: usize = 50;

/// These bound the size of a model, more than its quality.
const LEAST_PROMISE: f32 = 0.1;
const LEAST_RIVALRY: f32 = 0.5;

pub struct FeedbackSet<'a> {
    /// The samples of the set and of the near misses.
    pub sources: Vec<Doc<'a>>,
    /// The share of the set that its sample stands for.
    pub sampled_share: f32,
    /// Of the whole sample.
    pub total: TermCounts,
    /// The share of the article that the set repeats. Low when it is about something else with the same names.
    pub coverage: f32,
    /// The cosine between the article and the top tweets.
    pub likeness: f32,
    /// The seed's terms, then the set's own, then the rivals.
    pub terms: Vec<TermFeedback>,
}

impl<'a> FeedbackSet<'a> {
    /// `sure` are the tweets to which `first` gives `SURE` or more. `None` when they are too few, or about something else.
    pub fn gather(
        seed: &Seed,
        first: &Model,
        sure: &[(Doc<'a>, f32)],
        evidence: &Evidence<'a>,
    ) -> Option<Self> {
        let Rule::Calibrated(curve) = first.rule else { return None };
        let rejected: FxHashSet<_> = evidence.labelled(false).map(Doc::key).collect();
        let teaches = |doc: Doc| evidence.teaches(doc) && !rejected.contains(&doc.key());
        let sure = sure.iter().map(|hit| hit.0).filter(|&doc| teaches(doc));
        if distinct::sample(sure.collect(), FEWEST_SURE).len() < FEWEST_SURE {
            return None;
        }
        let mut hits = search(first, &evidence.pool, BAR);
        hits.retain(|&(doc, _)| teaches(doc));
        let (sample, sampled_share) = surest_first(&mut hits);
        let weighted = sample.iter().map(|&(doc, score)| (doc, (score - BAR) / (1.0 - BAR)));
        let mut all = AllCounts::of_sample(weighted, &first.profile, curve);
        let rarities: Vec<f32> = seed.candidates.iter().map(Candidate::rarity).collect();
        let article = insistence(&seed.candidates, &rarities, seed.linking.len());
        let coverage = coverage(&article, &seed.candidates, &all);
        if coverage < LEAST_COVERAGE {
            return None;
        }

        let near = search(first, &evidence.pool, NEAR_MISS_SCORES.start)
            .into_iter()
            .filter(|&(doc, _)| evidence.teaches(doc));
        let near_misses = near.filter_map(|(doc, score)| (score < NEAR_MISS_SCORES.end).then_some(doc));
        let near_misses = distinct::sample(near_misses.collect(), MOST_SAMPLED);
        all.count_near_misses(&near_misses);
        all.count_hits(&hits);
        let AllCounts { mut by_term, total } = all;

        let described = |candidate: Candidate, counts| {
            TermFeedback::new(candidate, first.profile.weight(candidate.term), counts, total, sampled_share)
        };
        let known = |&candidate: &Candidate| {
            described(candidate, by_term.remove(&candidate.term).unwrap_or_default())
        };
        let mut terms: Vec<_> = seed.candidates.iter().map(known).collect();

        let usage = evidence.pool.usage(evidence.language);
        let candidate = |term| Candidate::new(term, Uses::default(), evidence.language).counted_in(usage);
        let repeated = by_term.into_iter().filter(|(_, counts)| counts.tweets > 1 || counts.near_misses > 1);
        let mut others: Vec<_> = repeated.map(|(term, counts)| described(candidate(term), counts)).collect();
        terms.extend(take_best(&mut others, TermFeedback::promise, LEAST_PROMISE, MOST_NEW_TERMS));
        let rivals = take_best(&mut others, |term| term.rivalry, LEAST_RIVALRY, MOST_RIVALS);
        terms.extend(rivals.map(|term| TermFeedback { is_rival: true, ..term }));

        let top = unit(terms.iter().map(|term| term.top_relevance * term.candidate.rarity()).collect());
        let sources = sample.into_iter().map(|(doc, _)| doc).chain(near_misses).collect();
        Some(Self { sources, sampled_share, total, coverage, likeness: dot(&article, &top), terms })
    }

    /// About how many tweets of the pool are on the story. At least one.
    pub fn size(&self) -> f32 {
        self.total.relevance.total / self.sampled_share + 1.0
    }
}

fn take_best(
    terms: &mut Vec<TermFeedback>,
    worth: fn(&TermFeedback) -> f32,
    least: f32,
    most: usize,
) -> impl Iterator<Item = TermFeedback> {
    terms.sort_by_cached_key(|term| {
        (std::cmp::Reverse(worth(term).max(least).to_bits()), term.candidate.term)
    });
    let worthy = terms.partition_point(|term| worth(term) > least);
    terms.drain(..worthy.min(most))
}

/// A sample of the distinct tweets among `hits`, and the share of the hits that it stands for.
fn surest_first<'a>(hits: &mut [(Doc<'a>, f32)]) -> (Vec<(Doc<'a>, f32)>, f32) {
    hits.sort_by_cached_key(|(doc, _)| doc.key());
    let (mut known, mut rest) = (DistinctTweets::default(), hits.iter().copied());
    let mut sample: Vec<_> = rest.by_ref().filter(|&(doc, _)| known.admit(doc)).take(MOST_SAMPLED).collect();
    sample.sort_by(|a, b| b.1.total_cmp(&a.1));
    (sample, 1.0 - rest.len() as f32 / hits.len() as f32)
}

/// `article` is a unit vector over the candidates.
fn coverage(article: &[f32], candidates: &[Candidate], all: &AllCounts) -> f32 {
    // A large set uses every word now and then.
    let by_chance = 0.5 + all.total.relevance.total / 50.0;
    let repeated = |candidate: &Candidate| {
        all.by_term
            .get(&candidate.term)
            .map_or(0.0, |counts| counts.relevance.total / (counts.relevance.total + by_chance))
    };
    article.iter().zip(candidates).map(|(part, candidate)| part * part * repeated(candidate)).sum()
}
