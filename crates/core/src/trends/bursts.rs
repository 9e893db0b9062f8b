//! The terms that more authors use than the time before predicts.

use rustc_hash::FxHashMap;
use serde::Serialize;
use utoipa::ToSchema;

use super::Window;
use crate::audience::{author_of, heaviest};
use crate::corpus::{Corpus, Doc};
use crate::text::{self, Language, Term};

const LEAST_AUTHORS: u32 = 3;

/// In a large stream, a few per cent more is certain but not news.
const LEAST_GROWTH: f64 = 2.0;

/// The chance that any term of a period passes by luck, if authors chose their words independently.
const FALSE_ALARM: f64 = 0.01;

/// Built-in frequencies count as this many earlier authors, so that a short history still predicts.
const PRIOR_AUTHORS: f64 = 100.0;

/// The words that an author writes in a period.
const WORDS_EACH: f64 = 20.0;

/// A term that was never seen counts as this many authors.
const UNSEEN_AUTHORS: f64 = 0.5;

/// The surest are kept.
const MAX_BURSTS: usize = 5000;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Burst {
    pub term: Term,
    pub authors: u32,
    pub expected: f64,
    least_surprise: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, ToSchema)]
pub struct Rise {
    /// How sure the rise is: luck would give it less than once in e to this power.
    pub score: f32,
    /// The authors who used the trend's lead term.
    pub lead_authors: u32,
    /// How many the time before predicts.
    pub expected_authors: f32,
    /// The ratio of the two.
    pub growth: f32,
}

impl Burst {
    pub fn rise(self) -> Rise {
        let (score, growth) = (self.surprise() as f32, self.growth() as f32);
        Rise { score, lead_authors: self.authors, expected_authors: self.expected as f32, growth }
    }

    /// The log-likelihood ratio of a Poisson count. Luck gives this many authors less than once in e^surprise.
    fn surprise(self) -> f64 {
        let authors = f64::from(self.authors);
        authors * self.growth().ln() - (authors - self.expected)
    }

    fn growth(self) -> f64 {
        f64::from(self.authors) / self.expected
    }

    /// Whether it would be a burst with so many authors.
    pub(super) fn stands_with(mut self, authors: u32) -> bool {
        self.authors = authors;
        authors >= LEAST_AUTHORS && self.growth() >= LEAST_GROWTH && self.surprise() >= self.least_surprise
    }
}

/// The surest first. `tweets` are the period's, ordered by author.
///
/// A term is expected to keep its share of the active authors, so collecting more tweets starts no trend.
pub fn find(tweets: &[Doc], corpus: &Corpus, window: Window) -> Vec<Burst> {
    let mut now = Tally::of(tweets.chunk_by(|&a, &b| author_of(a) == author_of(b)), |_| true);
    let least_surprise = (now.users.len() as f64 / FALSE_ALARM).ln();
    now.users.retain(|_, users| users.count >= LEAST_AUTHORS);

    let turn = |doc: Doc| (doc.time().map(|time| window.slot(time)), author_of(doc));
    let mut history: Vec<Doc> = corpus.dated(window.history()).docs().collect();
    history.sort_by_cached_key(|&doc| turn(doc));
    let before =
        Tally::of(history.chunk_by(|&a, &b| turn(a) == turn(b)), |term| now.users.contains_key(&term));

    let burst = |(&term, users): (&Term, &Users)| {
        let usual = -(-WORDS_EACH * f64::from(text::frequency(term, users.language))).exp_m1();
        let earlier = before.users.get(&term).map_or(0.0, |users| users.count.into());
        let share =
            (earlier + UNSEEN_AUTHORS + PRIOR_AUTHORS * usual) / (f64::from(before.authors) + PRIOR_AUTHORS);
        Burst { term, authors: users.count, expected: share * f64::from(now.authors), least_surprise }
    };
    let bursts: Vec<_> =
        now.users.iter().map(burst).filter(|burst| burst.stands_with(burst.authors)).collect();
    let ranked = bursts.iter().enumerate().map(|(at, burst)| ((burst.term, at), burst.surprise() as f32));
    heaviest(ranked, MAX_BURSTS).into_iter().map(|((_, at), _)| bursts[at]).collect()
}

/// How many authors there are, and how many of them use each term.
#[derive(Default)]
struct Tally {
    authors: u32,
    users: FxHashMap<Term, Users>,
}

struct Users {
    count: u32,
    last: u32,
    language: Language,
}

impl Tally {
    fn of<'a>(by_author: impl Iterator<Item = &'a [Doc<'a>]>, wanted: impl Fn(Term) -> bool) -> Self {
        let mut tally = Self::default();
        for docs in by_author {
            tally.authors += 1;
            for &doc in docs {
                for term in doc.terms_and_tags().filter(|&term| wanted(term)) {
                    let users = tally.users.entry(term).or_insert(Users {
                        count: 0,
                        last: 0,
                        language: doc.language(),
                    });
                    users.count += u32::from(users.last != tally.authors);
                    users.last = tally.authors;
                }
            }
        }
        tally
    }
}
