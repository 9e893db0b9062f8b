//! An article as a short vector: its telling words by tf-idf.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::audience::heaviest;
use crate::text::{self, Language, Term};

/// News says what happened first. What follows is background, which unrelated stories share.
pub const LEAD_CHARACTERS: usize = 2000;

/// Enough to choose a profile from, however common the other articles make some of them.
const TERMS_STORED: usize = 90;

const TERMS_KEPT: usize = 60;

/// A word of the title counts as this many in the body.
const TITLE_USES: f32 = 2.0;

/// A use this many bytes into the body counts half. What an article mentions in passing, it mentions late.
const HALF_WAY: f32 = 700.0;

/// A term's weight grows with this power of its uses.
const DAMPING: f32 = 0.6;

/// Two shootings share their common nouns. Places and people tell them apart.
const NAME_WEIGHT: f32 = 2.0;

/// Built-in frequencies count as this many articles. Else a day's main story would make its own words common.
const PRIOR_ARTICLES: f32 = 3000.0;

/// The words in a typical lead.
const LEAD_WORDS: f32 = 300.0;

/// A text with fewer terms is taken for a part of one with this many, the rest of which match nothing. So one
/// shared word does not make two headlines alike.
const LEAST_TERMS: f32 = 20.0;

/// The terms of an article that may tell its story. It depends on no other article, and so can be stored.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Vocabulary(Vec<Usage>);

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Usage {
    term: Term,
    weight: f32,
    /// How many of `PRIOR_ARTICLES` should have it.
    expected: f32,
}

impl Vocabulary {
    pub fn of(title: &str, body: &str, language: Language) -> Self {
        let lead = body.char_indices().nth(LEAD_CHARACTERS).map_or(body, |(end, _)| &body[..end]);
        let usage = |(term, weight)| {
            let expected = -PRIOR_ARTICLES * (-LEAD_WORDS * text::frequency(term, language)).exp_m1();
            Usage { term, weight, expected }
        };
        let all = Vec::from_iter(term_weights(title, lead, language).into_iter().map(usage));
        let ranked = all.iter().enumerate().map(|(at, usage)| ((usage.term, at), usage.salience(1.0, 1)));
        Self(heaviest(ranked, TERMS_STORED).into_iter().map(|((_, at), _)| all[at]).collect())
    }

    pub fn has(&self, term: Term) -> bool {
        self.0.iter().any(|usage| usage.term == term)
    }
}

impl Usage {
    fn salience(&self, holders: f32, articles: usize) -> f32 {
        self.weight * ((articles as f32 + PRIOR_ARTICLES + 1.0) / (holders + self.expected)).ln()
    }
}

/// A dot product of two is their cosine.
pub struct Profile {
    pub terms: Vec<(Term, f32)>,
}

impl Profile {
    pub fn of_each(articles: &[&Vocabulary]) -> Vec<Self> {
        let mut holders = FxHashMap::<Term, f32>::default();
        for usage in articles.iter().flat_map(|vocabulary| &vocabulary.0) {
            *holders.entry(usage.term).or_default() += 1.0;
        }
        let profile = |vocabulary: &&Vocabulary| {
            let weigh = |usage: &Usage| (usage.term, usage.salience(holders[&usage.term], articles.len()));
            let mut terms = heaviest(vocabulary.0.iter().map(weigh), TERMS_KEPT);
            let padding = (LEAST_TERMS / terms.len() as f32).max(1.0);
            let length = (padding * terms.iter().map(|(_, weight)| weight * weight).sum::<f32>()).sqrt();
            terms.iter_mut().for_each(|(_, weight)| *weight /= length);
            Self { terms }
        };
        articles.par_iter().map(profile).collect()
    }
}

fn term_weights(title: &str, lead: &str, language: Language) -> Vec<(Term, f32)> {
    let mut uses = FxHashMap::<Term, Uses>::default();
    text::for_each_term(title, language, |term, _| {
        let uses = uses.entry(term).or_default();
        (uses.weight, uses.in_title) = (uses.weight + TITLE_USES, true);
    });
    text::for_each_term(lead, language, |term, span| {
        let uses = uses.entry(term).or_default();
        let runs_on = lead[..span.start]
            .trim_end_matches(' ')
            .ends_with(|last: char| last.is_alphanumeric() || last == ',');
        uses.weight += 1.0 / (1.0 + span.start as f32 / HALF_WAY);
        uses.in_lead += 1;
        uses.as_name += u32::from(runs_on && lead[span].starts_with(char::is_uppercase));
    });
    let weight = |uses: Uses| {
        let is_name = uses.as_name > 0 && uses.in_lead <= 2 * uses.as_name;
        uses.weight.powf(DAMPING)
            * if is_name && (uses.in_title || uses.in_lead > 1) { NAME_WEIGHT } else { 1.0 }
    };
    let telling = uses.into_iter().filter(|&(term, _)| !text::is_calendar_word(term, language));
    telling.map(|(term, uses)| (term, weight(uses))).collect()
}

#[derive(Default)]
struct Uses {
    weight: f32,
    in_title: bool,
    in_lead: u32,
    /// With a capital in mid-sentence.
    as_name: u32,
}
