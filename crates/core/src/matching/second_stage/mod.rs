//! The second stage of the built-in matcher, which tells an article's own news from its story, and both from other talk
//! about its subject. `docs/matching.md` gives the reasons and the figures.
//!
//! Words find the candidates. Each then goes through two rounds, in which small networks weigh named inputs:
//! 1. a draft, from its own words and time, and from its meaning if there is an encoder and the words give it a chance;
//! 2. the verdict, from its draft and from the drafts of the posts that are near it.
//!
//! A fitted stage holds all that its verdicts depend on, so a post gets the same one whenever it arrives.

mod bursts;
mod candidates;
mod centres;
mod comments;
mod correction;
mod description;
mod explanation;
mod glossary;
mod judge;
mod meaning_inputs;
mod meanings;
mod names;
mod neighbours;
mod other_names;
mod rivals;
mod sample;
mod stream;
mod subject;
mod translation;
mod vector;
mod weights;
mod word_facts;
mod word_inputs;

pub use candidates::Candidates;
pub use comments::{CHECKSUM as COMMENTS_CHECKSUM, CommentReading, CommentWeights};
pub use description::{Context, Description, Post, RawPost};

pub use explanation::{Explanation, Part, Text};
pub(crate) use glossary::{lead, without_dateline};
pub use judge::{Judge, Means, Reading};
pub use meanings::{Meanings, Texts};
pub use rivals::{Rival, Summary};
pub use weights::{CHECKSUM, Question, Round, Weights};

use chrono::TimeDelta;
use serde::{Deserialize, Serialize};

use self::centres::Centres;
use self::correction::Correction;
use self::neighbours::{Judged, Neighbours};
use self::sample::{Sampled, sample};
use self::vector::Sum;
use super::matcher::keys;
use super::model::logit;
use super::verdict::Kind;
use super::witnesses::witnesses;
use super::{Evidence, Matcher, distinct};
use crate::audience::heaviest;
use crate::corpus::{Corpus, Doc, Pool, TweetKey};
use crate::learn::encoder::{EncoderId, knows};
use crate::records::{Period, Time};
use crate::text::Language;

/// How far before its window an article looks, to learn how its subject is usually talked about.
pub const HISTORY: TimeDelta = TimeDelta::days(60);

/// From these chances a post of the stream counts. They lie below a half since that gives the best F1.
pub const THRESHOLDS: Chances = Chances { story: 0.45, own: 0.43 };

/// Of each kind.
const MOST_LABELS: usize = 1000;

/// Among this many surer ones that are still stored, a deleted post's vector cannot be told from a centre.
const VECTOR_WITNESSES: usize = 10;

/// How likely a post is on an article's story, and on its own news. `own` is never the greater.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Chances {
    pub story: f32,
    pub own: f32,
}

impl Chances {
    pub const fn both(chance: f32) -> Self {
        Self { story: chance, own: chance }
    }

    /// What a post of the stream counts as.
    pub fn kind(self) -> Option<Kind> {
        let story = (self.story >= THRESHOLDS.story).then_some(Kind::Story);
        if self.own >= THRESHOLDS.own { Some(Kind::Related) } else { story }
    }

    pub fn join(self, other: Self, pick: fn(f32, f32) -> f32) -> Self {
        Self { story: pick(self.story, other.story), own: pick(self.own, other.own) }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SecondStage {
    pub(crate) description: Description,
    neighbours: Neighbours,
    /// The one that it was fitted with.
    encoder: Option<EncoderId>,
    /// It was fitted with the multilingual encoder too.
    is_multilingual: bool,
    /// Of the candidates' vectors.
    mean: Sum,
    centres: Centres,
    correction: Option<Correction>,
    sources: Box<[TweetKey]>,
}

impl SecondStage {
    /// The same evidence and context give the same stage, however the posts arrived. Also returns the window's candidates.
    pub fn fit<'a>(
        first: &Matcher,
        evidence: &Evidence<'a>,
        context: &Context<'a>,
        means: Means,
    ) -> (Self, Candidates<'a>) {
        let (description, mut taught) = Description::of(evidence, context);
        let mut stage = Self::unfitted(description, means);
        let candidates = Judge::new(first, &stage, means).candidates(&evidence.pool);
        let sample = stage.fit_mean(first, evidence, &candidates, means);
        let mut sources = stage.fit_neighbours(first, &sample, means);
        sources.extend(stage.fit_correction(first, evidence, means));
        taught.extend(sample.iter().map(|sampled| sampled.doc));
        sources.extend(witnesses(stage.description.learnt_terms(stage.neighbours.terms()), taught));
        (Self { sources: keys(sources), ..stage }, candidates)
    }

    pub(crate) fn unfitted(description: Description, means: Means) -> Self {
        let encoder =
            means.meanings.map(|meanings| meanings.encoder).filter(|&id| means.weights.encoder == Some(id));
        let (neighbours, mean, centres) = Default::default();
        let is_multilingual = description.is_multilingual
            && means.meanings.is_some_and(|meanings| encoder.is_some() && meanings.request_multilingual());
        Self {
            description,
            neighbours,
            encoder,
            is_multilingual,
            mean,
            centres,
            correction: None,
            sources: Box::default(),
        }
    }

    /// Returns the sample that it rests on.
    pub(crate) fn fit_mean<'a>(
        &mut self,
        first: &Matcher,
        evidence: &Evidence<'a>,
        candidates: &Candidates<'a>,
        means: Means,
    ) -> Vec<Sampled<'a>> {
        let judge = Judge::new(first, self, means);
        let sample = sample(evidence, candidates);
        if judge.means.meanings.is_none() {
            return sample;
        }
        let docs = Vec::from_iter(sample.iter().map(|sampled| sampled.doc));
        let drafts = Vec::from_iter(self.posts(first, &docs).map(|(_, post)| judge.draft_by_words(post)));
        let vectors = judge.vectors(&docs, &drafts);
        let vectors = Vec::from_iter(vectors.iter().filter_map(Option::as_deref));
        let article = vectors.first().and_then(|_| judge.article_vectors());
        self.mean = article.map(|article| article.mean(&vectors)).unwrap_or_default();
        sample
    }

    /// Returns the surest of the posts whose vectors it took.
    pub(crate) fn fit_neighbours<'a>(
        &mut self,
        first: &Matcher,
        sample: &[Sampled<'a>],
        means: Means,
    ) -> Vec<Doc<'a>> {
        let judge = Judge::new(first, self, means);
        let drafts =
            judge.drafts(self.posts(first, &Vec::from_iter(sample.iter().map(|sampled| sampled.doc))));
        let judged = Vec::from_iter(sample.iter().zip(&drafts).map(|(sampled, draft)| Judged {
            post: &draft.post,
            chances: sampled.known.unwrap_or_else(|| judge.chances(draft, Question::Story)),
            weight: sampled.weight,
        }));
        let with_vectors = judged
            .iter()
            .zip(&drafts)
            .filter_map(|(one, draft)| Some((one.chances, draft.vector.as_deref()?)));
        let with_vectors = Vec::from_iter(with_vectors);
        let article = with_vectors.first().and_then(|_| judge.article_vectors());
        let centres = article.map(|article| Centres::of(article, &with_vectors)).unwrap_or_default();
        (self.neighbours, self.centres) = (Neighbours::of(&self.description, &judged), centres);
        let encoded = (0..sample.len()).filter(|&at| drafts[at].vector.is_some());
        let surest = heaviest(encoded.map(|at| (at, judged[at].chances.story)), VECTOR_WITNESSES);
        surest.into_iter().map(|(at, _)| sample[at].doc).collect()
    }

    fn posts<'a>(&self, first: &Matcher, docs: &[Doc<'a>]) -> impl Iterator<Item = (Doc<'a>, Post)> {
        docs.iter().map(|&doc| (doc, self.description.post(first, self.description.raw(doc))))
    }

    /// Returns the labelled posts that it rests on.
    fn fit_correction<'a>(&mut self, first: &Matcher, evidence: &Evidence<'a>, means: Means) -> Vec<Doc<'a>> {
        let [own, other] =
            [true, false].map(|is_own| distinct::sample(evidence.labelled(is_own).collect(), MOST_LABELS));
        let docs = [&*own, &other].concat();
        let judge = Judge::new(first, self, means);
        let readings = judge.read(self.posts(first, &docs));
        let labels = readings.iter().enumerate().map(|(at, reading)| {
            (
                Judged { post: &reading.post, chances: judge.chances(reading, Question::Story), weight: 1.0 },
                at < own.len(),
            )
        });
        self.correction = Correction::of(&Vec::from_iter(labels));
        docs
    }

    /// Ascending. Every word that it took from posts is in one of these.
    pub fn sources(&self) -> &[TweetKey] {
        &self.sources
    }

    /// Whether there is an encoder now that it needs, and was fitted without.
    pub fn would_gain_from(&self, meanings: &Meanings) -> bool {
        self.is_by_words() || self.awaits_multilingual() && meanings.has_multilingual()
    }

    pub fn is_by_words(&self) -> bool {
        self.encoder.is_none()
    }

    /// It was fitted with the English encoder alone, and needs the other too.
    pub fn awaits_multilingual(&self) -> bool {
        !self.is_by_words() && self.description.is_multilingual && !self.is_multilingual
    }

    pub fn needs_multilingual(&self) -> bool {
        self.description.is_multilingual
    }

    /// Whether its texts and posts in a language have vectors.
    fn encodes(&self, language: Language) -> bool {
        language == Language::English || self.is_multilingual && knows(language)
    }
}

/// The posts that show how an article's subject was talked about before its window.
pub fn history_of(corpus: &Corpus, window: Period) -> Pool<'_> {
    window.from.map(|from| corpus.dated(Period::between(from - HISTORY, from))).unwrap_or_default()
}

fn hours(from: Option<Time>, to: Option<Time>) -> Option<f32> {
    Some((to? - from?).as_seconds_f32() / 3600.0)
}

/// Within about -7..7, so that certainty stays a number.
fn log_odds(chance: f32) -> f32 {
    logit(chance.clamp(1e-3, 1.0 - 1e-3))
}
