//! What each of an article's terms is to it.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::names::is_name;
use crate::audience::heaviest;
use crate::corpus::{Doc, Pool};
use crate::matching::term_filter::TermFilter;
use crate::matching::uses::Uses;
use crate::text::{self, Language, Term};

const MOST_TERMS: usize = 160;

const WORDS_PER_POST: f32 = 15.0;

/// The built-in frequencies count for as much as this many posts.
const BUILT_IN_POSTS: f32 = 1000.0;

/// Rarer terms than this are all alike.
const LEAST_FREQUENCY: f32 = 1e-6;

/// The lead is the body's first sentence, and the next too if the first is shorter than this.
const SHORT_SENTENCE: usize = 100;
const LONGEST_LEAD: usize = 400;
const LONGEST_DATELINE: usize = 70;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Place {
    Title,
    Lead,
    Body,
    /// Only in posts that link the article.
    Links,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub term: Term,
    /// Of its first use.
    pub place: Place,
    pub is_name: bool,
    pub is_number: bool,
    pub in_body: u8,
    /// Of the linking posts, the percentage that has it.
    pub in_linking: u8,
    /// About 0.3 for an everyday word, and 1 for a rare one.
    pub rarity: f32,
}

impl Entry {
    /// A word that the body comes back to is part of the news.
    pub fn weight(&self) -> f32 {
        self.rarity * (0.5 + f32::from(self.in_body).ln_1p())
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Glossary {
    /// Ascending by term.
    pub entries: Vec<Entry>,
    filter: TermFilter,
}

impl Glossary {
    pub fn of(
        (title, body): (&str, &str),
        language: Language,
        uses: &FxHashMap<Term, Uses>,
        linking: &[Doc],
        posts: &Pool,
    ) -> Self {
        let (mut in_lead, mut numbers) = (Vec::new(), Vec::new());
        for part in [title, lead(body)] {
            text::for_each_term(part, language, |term, span| {
                in_lead.push(term);
                numbers.extend(part[span].starts_with(|first: char| first.is_ascii_digit()).then_some(term));
            });
        }
        let mut all = FxHashMap::from_iter(uses.keys().map(|&term| (term, 0)));
        linking.iter().flat_map(|doc| doc.terms()).for_each(|&term| *all.entry(term).or_default() += 1_usize);
        let entry = |(term, linked): (Term, usize)| {
            let used = uses.get(&term).copied();
            Entry {
                term,
                place: match used {
                    Some(Uses { in_title: true, .. }) => Place::Title,
                    Some(_) if in_lead.contains(&term) => Place::Lead,
                    Some(_) => Place::Body,
                    None => Place::Links,
                },
                is_name: used.is_some_and(|used| is_name(term, used, language)),
                is_number: numbers.contains(&term),
                in_body: used.map_or(0, |used| used.in_body.min(20) as u8),
                in_linking: (100 * linked / (linking.len() + 1)) as u8,
                rarity: rarity(term, language),
            }
        };
        let all = Vec::from_iter(all.into_iter().map(entry));
        let worth = |entry: &Entry| match entry.place {
            Place::Title | Place::Lead => 10.0,
            Place::Body | Place::Links => entry.weight() * (1.0 + f32::from(entry.in_linking) / 20.0),
        };
        let kept =
            heaviest(all.iter().enumerate().map(|(at, entry)| ((entry.term, at), worth(entry))), MOST_TERMS);
        let posts = posts.usage(language);
        let size = posts.posts as f32;
        let local = |((term, at), _)| {
            let expected = expected_share(term, language);
            let seen = (posts.frequency(term) as f32 + expected * BUILT_IN_POSTS) / (size + BUILT_IN_POSTS);
            Entry { rarity: scaled((seen + expected) / 2.0), ..all[at] }
        };
        let mut entries = Vec::from_iter(kept.into_iter().map(local));
        entries.sort_unstable_by_key(|entry| entry.term);
        Self { filter: TermFilter::of(entries.iter().map(|entry| entry.term)), entries }
    }

    #[inline]
    pub fn get(&self, term: Term) -> Option<&Entry> {
        if !self.filter.may_hold(term) {
            return None;
        }
        self.entries.binary_search_by_key(&term, |entry| entry.term).ok().map(|at| &self.entries[at])
    }
}

/// The share of all posts that should have a term, by the built-in frequencies.
pub fn expected_share(term: Term, language: Language) -> f32 {
    -(-WORDS_PER_POST * text::frequency(term, language).max(LEAST_FREQUENCY)).exp_m1()
}

/// As `Entry::rarity`, by the built-in frequencies alone.
pub fn rarity(term: Term, language: Language) -> f32 {
    scaled(expected_share(term, language))
}

fn scaled(share: f32) -> f32 {
    -share.ln() / 10.0
}

/// Without an opening such as "OSLO, May 3 (Agency) - ", which says where the reporter was.
pub fn without_dateline(body: &str) -> &str {
    let opening = &body[..body.floor_char_boundary(LONGEST_DATELINE)];
    let dash =
        [" - ", " -- ", "—", " – "].iter().filter_map(|dash| Some(opening.find(dash)? + dash.len())).min();
    let is_place = opening.chars().filter(|found| found.is_alphabetic()).take(3).all(char::is_uppercase);
    dash.filter(|_| is_place).map_or(body, |end| body[end..].trim_start())
}

pub fn lead(body: &str) -> &str {
    let opening = &body[..body.floor_char_boundary(LONGEST_LEAD)];
    let end = |sentence: &&str| sentence.as_ptr().addr() + sentence.len() - opening.as_ptr().addr();
    &opening[..text::sentences(opening)
        .iter()
        .map(end)
        .find(|&end| end >= SHORT_SENTENCE)
        .unwrap_or(opening.len())]
}
