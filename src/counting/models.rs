//! An article's fitted matchers with its counting rules: what is stored, and what counts new tweets.

use newsecho_core::corpus::{Corpus, Doc, TweetKey};
use newsecho_core::matching::verdict::{Counted, Criteria};
use newsecho_core::matching::{self, Evidence, MODEL_FORMAT, Matcher, Window};
use newsecho_core::records::{Article, MatcherId, Period};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::sql::{Match, Spec, Tally};
use crate::runtime::{Error, Result, codes};

/// Raise it when `Models` changes. Models in another format are fitted again from the stored data.
const LAYOUT: i64 = 2;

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
    /// How many tweets the window held when they were fitted.
    pub pool_size: usize,
    /// How many tweets counted then.
    pub total: usize,
}

fn criteria(spec: &Spec, corpus: &Corpus) -> (Criteria, Window) {
    let window = match (Window::of(&spec.article), spec.expiring) {
        // The tweets that dated it may be gone.
        (Window::ByLinks { .. }, Some(fit)) if fit.window.from.is_some() => Window::Fixed(fit.window),
        (window, _) => window,
    };
    let labels = spec.labels.iter().copied().collect();
    let mut criteria = Criteria { window: Period::ALWAYS, links: spec.links.clone(), labels };
    criteria.window = window.period(|| criteria.linked_at(corpus));
    (criteria, window)
}

pub fn evidence<'a>(spec: &'a Spec, corpus: &'a Corpus) -> Evidence<'a> {
    evidence_by(&criteria(spec, corpus).0, &spec.article, corpus)
}

fn evidence_by<'a>(criteria: &Criteria, article: &'a Article, corpus: &'a Corpus) -> Evidence<'a> {
    Evidence {
        title: article.title(),
        body: article.body(),
        language: article.language(),
        pool: corpus.pool(criteria.window),
        linking: criteria.linking(corpus),
        labels: criteria.labelled(corpus),
    }
}

impl Models {
    /// Also returns every tweet that counts for the article.
    pub fn fit(spec: &Spec, corpus: &Corpus) -> (Self, Vec<Match>) {
        let (criteria, window) = criteria(spec, corpus);
        let (evidence, active) = (evidence_by(&criteria, &spec.article, corpus), spec.article.active_matcher);
        let mut hits = Vec::new();
        let mut fit = |id, settings| {
            if id == MatcherId::BuiltIn && !spec.article.has_text() {
                return Err(NO_TEXT.to_owned());
            }
            let fit = matching::fit(settings, &evidence).map_err(|lack| lack.to_string())?;
            if id == active {
                hits = fit.hits;
            }
            Ok(fit.matcher)
        };
        let matchers = spec.matchers.iter().map(|(id, settings)| (*id, fit(*id, settings))).collect();
        let mut models =
            Self { criteria, window, active, matchers, pool_size: evidence.pool.len(), total: 0 };
        let matches = models.matches(corpus, &hits);
        models.total = matches.len();
        (models, matches)
    }

    /// The tweets of `scope` that count for the article.
    pub fn search(&self, scope: &Corpus) -> Vec<Match> {
        let pool = scope.pool(self.criteria.window);
        let matcher = self.active_matcher().filter(|_| !pool.is_empty());
        self.matches(scope, &matcher.map(|matcher| matcher.search(&pool)).unwrap_or_default())
    }

    pub fn active_matcher(&self) -> Option<&Matcher> {
        self.matchers.iter().find(|(id, _)| *id == self.active)?.1.as_ref().ok()
    }

    pub fn matcher(&self, wanted: MatcherId) -> Result<&Matcher> {
        let (_, matcher) =
            self.matchers.iter().find(|(id, _)| *id == wanted).ok_or_else(|| unknown_matcher(wanted))?;
        matcher.as_ref().map_err(|lack| Error::new(codes::TOO_LITTLE_TO_TRAIN, lack))
    }

    /// The tweets that have a part in these models.
    pub fn sources(&self) -> impl Iterator<Item = TweetKey> {
        let trained = self.matchers.iter().filter_map(|(_, matcher)| matcher.as_ref().ok());
        trained.flat_map(Matcher::sources).chain(self.criteria.labels.keys()).copied()
    }

    pub fn to_bytes(&self) -> postcard::Result<Vec<u8>> {
        postcard::to_stdvec(self)
    }

    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        postcard::from_bytes(bytes).ok()
    }

    fn matches<'a>(&self, corpus: &'a Corpus, hits: &[(Doc<'a>, f32)]) -> Vec<Match> {
        let mut scores: FxHashMap<_, _> = hits.iter().map(|(doc, score)| (doc.key(), *score)).collect();
        let matcher = self.active_matcher();
        let row = |Counted { doc, source, linked }| {
            let mut links = if linked { Vec::new() } else { [doc.links(), source.links()].concat() };
            links.dedup();
            Match {
                tweet: doc.id().to_owned(),
                score: matcher
                    .map(|matcher| *scores.entry(source.key()).or_insert_with(|| matcher.score(source))),
                marked: self.criteria.labels.contains_key(&doc.key()),
                tally: Tally {
                    key: doc.key(),
                    linked,
                    time: doc.time(),
                    author: doc.author(),
                    account_id: doc.account_id(),
                    expired: false,
                    post_type: doc.post_type(),
                    platform: doc.platform().map(Box::from),
                    links: links.into(),
                },
            }
        };
        let counted = self.criteria.count(corpus, hits.iter().map(|&(doc, _)| doc));
        let mut matches: Vec<_> = counted.into_iter().map(row).collect();
        // Rows that lie in the order of their index are several times quicker to write and to read.
        matches.sort_unstable_by(|a, b| (a.tally.time, &a.tweet).cmp(&(b.tally.time, &b.tweet)));
        matches
    }
}

pub fn unknown_matcher(id: MatcherId) -> Error {
    Error::new(
        codes::UNKNOWN_MATCHER,
        format!("the article has no matcher `{id}`: GET /articles/{{id}}/matchers lists them"),
    )
}
