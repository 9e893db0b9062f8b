//! An article's fitted matchers with its counting rules: what is stored, and what counts new tweets.

use newsecho_core::corpus::{Corpus, Doc, TweetKey};
use newsecho_core::matching::second_stage::{Candidates, Chances, Judge, Means, SecondStage, THRESHOLDS};
use newsecho_core::matching::verdict::{Counted, Criteria, Kind};
use newsecho_core::matching::{self, MODEL_FORMAT, Matcher, Window};
use newsecho_core::records::MatcherId;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::fitting::Grounds;
use super::sql::{Match, Spec, Tally};
use crate::runtime::{Error, Result, codes};

/// Raise it when `Models` changes. Models in another format are fitted again from the stored data.
const LAYOUT: i64 = 5;

pub const STORED_FORMAT: i64 = LAYOUT << 32 | MODEL_FORMAT as i64;

const NO_TEXT: &str = "the article has no text: send its `title` and `body`, or its `html`";

#[derive(Serialize, Deserialize)]
pub struct Models {
    pub criteria: Criteria,
    /// What the window of `criteria` follows from.
    pub window: Window,
    pub active: MatcherId,
    /// Each matcher, or what it lacks to be trained.
    pub matchers: Vec<(MatcherId, Result<Matcher, String>)>,
    /// The built-in matcher's.
    pub second_stage: Option<SecondStage>,
    /// How many tweets the window held when they were fitted, and how many the weeks before it.
    pub pool_size: usize,
    pub history_size: usize,
    /// How many tweets counted then.
    pub total: usize,
    /// About how many of the window's tweets were on the story then, by their words.
    pub promise: f32,
}

/// A tweet whose text counts, with its kind and score.
type Hit<'a> = (Doc<'a>, Kind, f32);

impl Models {
    pub fn fit(spec: &Spec, corpus: &Corpus, means: Means) -> Self {
        Self::fit_with_candidates(spec, corpus, means).0
    }

    /// With all the tweets that count, of every kind.
    pub fn fit_and_search(spec: &Spec, corpus: &Corpus, means: Means) -> (Self, Vec<Match>) {
        let (models, candidates) = Self::fit_with_candidates(spec, corpus, means);
        let matches = models.search(corpus, &candidates, means);
        (models, matches)
    }

    fn fit_with_candidates<'a>(spec: &'a Spec, corpus: &'a Corpus, means: Means) -> (Self, Candidates<'a>) {
        let Grounds { criteria, window, evidence, context } = Grounds::of(spec, corpus);
        let fit = |id, settings| {
            if id == MatcherId::BuiltIn && !spec.article.has_text() {
                return Err(NO_TEXT.to_owned());
            }
            matching::fit(settings, &evidence).map_err(|lack| lack.to_string())
        };
        let matchers = Vec::from_iter(spec.matchers.iter().map(|(id, settings)| (*id, fit(*id, settings))));
        let built_in = matchers
            .iter()
            .find(|(id, _)| *id == MatcherId::BuiltIn)
            .and_then(|(_, first)| first.as_ref().ok());
        let (second_stage, candidates) =
            built_in.map(|first| SecondStage::fit(first, &evidence, &context, means)).unzip();
        let candidates = candidates.unwrap_or_default();
        let models = Self {
            second_stage,
            criteria,
            window,
            active: spec.article.active_matcher,
            matchers,
            pool_size: evidence.pool.len(),
            history_size: context.history.len(),
            total: 0,
            promise: candidates.promise(|_| true),
        };
        (models, candidates)
    }

    /// Of the active matcher's second stage, if it has one.
    pub fn candidates<'a>(&self, scope: &'a Corpus, means: Means) -> Candidates<'a> {
        let judge = self.judge(self.active, means);
        judge.map(|judge| judge.candidates(&scope.pool(self.criteria.window))).unwrap_or_default()
    }

    /// The tweets of `scope` that count for the article, of every kind.
    pub fn search<'a>(&self, scope: &'a Corpus, candidates: &Candidates<'a>, means: Means) -> Vec<Match> {
        let mut hits = self.hits(scope, candidates, means);
        let words = &self.criteria.words;
        if !words.is_empty() && !hits.is_empty() {
            let mut texts = (means.texts)(&Vec::from_iter(hits.iter().map(|hit| hit.0))).into_iter();
            hits.retain(|(doc, ..)| {
                texts.next().flatten().is_some_and(|text| words.allow(&text, doc.language()))
            });
        }
        self.matches(scope, &hits)
    }

    fn hits<'a>(&self, scope: &'a Corpus, candidates: &Candidates<'a>, means: Means) -> Vec<Hit<'a>> {
        let pool = scope.pool(self.criteria.window);
        let Some(matcher) = self.active_matcher().filter(|_| !pool.is_empty()) else { return Vec::new() };
        let hit = |(doc, chances): (Doc<'a>, Chances)| Some((doc, chances.kind()?, chances.own));
        match self.judge(self.active, means) {
            Some(judge) => {
                judge.search(scope, &self.criteria, candidates).into_iter().filter_map(hit).collect()
            }
            None => {
                matcher.search(&pool).into_iter().map(|(doc, score)| (doc, Kind::Related, score)).collect()
            }
        }
    }

    /// What a matcher gives stored tweets. One with no second stage cannot tell the two chances apart.
    pub fn chances(
        &self,
        id: MatcherId,
        corpus: &Corpus,
        docs: &[Doc],
        means: Means,
    ) -> Result<Vec<Chances>> {
        let matcher = self.matcher(id)?;
        Ok(match self.judge(id, means) {
            Some(judge) => judge.in_context(corpus, &self.criteria, docs),
            None => docs.iter().map(|&doc| matcher.score(doc)).map(Chances::both).collect(),
        })
    }

    /// Only the built-in matcher has a second stage.
    pub fn judge<'a>(&'a self, id: MatcherId, means: Means<'a>) -> Option<Judge<'a>> {
        let stage = self.second_stage.as_ref().filter(|_| id == MatcherId::BuiltIn)?;
        Some(Judge::new(self.matcher(id).ok()?, stage, means))
    }

    pub fn active_matcher(&self) -> Option<&Matcher> {
        self.matchers.iter().find(|(id, _)| *id == self.active)?.1.as_ref().ok()
    }

    pub fn matcher(&self, wanted: MatcherId) -> Result<&Matcher> {
        let (_, matcher) =
            self.matchers.iter().find(|(id, _)| *id == wanted).ok_or_else(|| unknown_matcher(wanted))?;
        matcher.as_ref().map_err(|lack| Error::new(codes::TOO_LITTLE_TO_TRAIN, lack))
    }

    /// The tweets whose deletion outdates these models.
    pub fn sources(&self) -> impl Iterator<Item = TweetKey> {
        let trained = self.matchers.iter().filter_map(|(_, matcher)| matcher.as_ref().ok());
        trained
            .flat_map(Matcher::sources)
            .chain(self.second_stage.iter().flat_map(SecondStage::sources))
            .chain(self.criteria.labels.keys())
            .copied()
    }

    pub fn to_bytes(&self) -> postcard::Result<Vec<u8>> {
        postcard::to_stdvec(self)
    }

    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        postcard::from_bytes(bytes)
            .inspect_err(|error| tracing::warn!(%error, "a stored fit cannot be read, and is made again"))
            .ok()
    }

    fn matches<'a>(&self, corpus: &'a Corpus, hits: &[Hit<'a>]) -> Vec<Match> {
        let mut scores: FxHashMap<_, _> = hits.iter().map(|(doc, _, score)| (doc.key(), *score)).collect();
        let matcher = self.active_matcher();
        let row = |Counted { doc, source, kind }| {
            let linked = kind == Kind::Linked;
            let mut links = if linked { Vec::new() } else { [doc.links(), source.links()].concat() };
            links.dedup();
            Match {
                tweet: doc.id().to_owned(),
                score: matcher
                    .map(|matcher| *scores.entry(source.key()).or_insert_with(|| matcher.score(source))),
                own: kind != Kind::Story,
                marked: self.criteria.labels.contains_key(&doc.key()),
                tally: Tally {
                    key: doc.key(),
                    linked,
                    time: doc.time(),
                    author: doc.author(),
                    account_id: doc.account_id(),
                    expired: false,
                    post_type: doc.post_type(),
                    language: Some(doc.language()),
                    platform: doc.platform().map(Box::from),
                    links: links.into(),
                },
            }
        };
        let counted = self.criteria.count(corpus, hits.iter().map(|&(doc, kind, _)| (doc, kind)));
        let mut matches: Vec<_> = counted.into_iter().map(row).collect();
        // Rows that lie in the order of their index are several times quicker to write and to read.
        matches.sort_unstable_by(|a, b| (a.tally.time, &a.tweet).cmp(&(b.tally.time, &b.tweet)));
        matches
    }
}

/// From this score a stored tweet counts as related. For the built-in matcher the score is `own`.
pub fn count_threshold(id: MatcherId, matcher: &Matcher) -> f32 {
    if id == MatcherId::BuiltIn { THRESHOLDS.own } else { matcher.count_threshold() }
}

pub fn unknown_matcher(id: MatcherId) -> Error {
    Error::new(
        codes::UNKNOWN_MATCHER,
        format!("the article has no matcher `{id}`: GET /articles/{{id}}/matchers lists them"),
    )
}
