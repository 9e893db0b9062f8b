//! How else posts write an article's names: joined, split, as initials, or as a tag that the stream puts beside them.

use std::borrow::Cow;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::names::Name;
use crate::corpus::{Doc, Pool};
use crate::matching::distinct;
use crate::matching::uses::Uses;
use crate::text::{self, Language, Term};

const MOST_SAMPLED: usize = 120;

/// To sample the posts that have a name, about this many are read at most.
const MOST_READ: f32 = 2000.0;

/// A learned name is in this share of the posts that have the name, and in this many at least.
const LEAST_SHARE: f32 = 0.4;
const LEAST_POSTS: usize = 3;

/// And the name is in this share of the posts that have the term. Else a passing mention would make a busy tag its name.
const LEAST_RETURN: f32 = 0.03;

/// An everyday word is no name, however often it stands beside one.
const EVERYDAY: f32 = 3e-4;

/// Both parts of a split name are commoner than this. Any name can be cut into two rarer ones.
const KNOWN_PART: f32 = 3e-7;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct OtherName {
    /// One term, or several in a row.
    pub terms: Vec<Term>,
    /// The position of the name that it stands for.
    pub name: u8,
}

impl OtherName {
    pub fn is_in(&self, terms: &[Term]) -> bool {
        match self.terms.as_slice() {
            [only] => terms.contains(only),
            several => terms.windows(several.len()).any(|run| run == several),
        }
    }
}

/// Those that follow from the names alone: Walmart and Wal-Mart, GE and General Electric.
pub fn by_spelling(names: &[Name], language: Language) -> Vec<OtherName> {
    let mut found = Vec::new();
    for (at, name) in (0..).zip(names) {
        let words = Vec::from_iter(name.written.split([' ', '-']));
        let mut spellings = Vec::new();
        if let [word] = words[..] {
            let is_known = |term: &Term| text::frequency(*term, language) > KNOWN_PART;
            let cuts = word.char_indices().skip(2).take(word.chars().count().saturating_sub(4));
            let split =
                cuts.map(|(cut, _)| text::terms(&format!("{} {}", &word[..cut], &word[cut..]), language));
            spellings.extend(split.filter(|terms| terms.len() == 2 && terms.iter().all(is_known)));
        } else {
            spellings.push(text::terms(&words.concat(), language));
            let initials =
                words.iter().filter_map(|word| word.chars().next().filter(|first| first.is_uppercase()));
            let initials = text::terms(&String::from_iter(initials), language);
            if let Some(short) = (0..).zip(names).find(|(_, other)| other.terms == initials) {
                found.push(OtherName { terms: name.terms.clone(), name: short.0 });
            }
            spellings.extend(Some(initials).filter(|_| !name.written.contains('-')));
        }
        spellings.retain(|terms| !terms.is_empty() && *terms != name.terms);
        found.extend(spellings.into_iter().map(|terms| OtherName { terms, name: at }));
    }
    found
}

/// Terms that `posts` use beside a name most of the time. One that fits several names goes to the commonest of them.
pub fn by_company<'a>(
    names: &[Name],
    spelled: &[OtherName],
    uses: &FxHashMap<Term, Uses>,
    language: Language,
    posts: &Pool<'a>,
) -> (Vec<OtherName>, Vec<Doc<'a>>) {
    let is_free = |term: Term| {
        uses.get(&term).is_none_or(|uses| !uses.in_title && uses.as_word == 0 && uses.in_body <= 1)
            && text::frequency(term, language) < EVERYDAY
            && !names.iter().any(|name| name.terms.contains(&term))
            && !spelled.iter().any(|other| other.terms.contains(&term))
    };
    let (mut best, mut sources) = (FxHashMap::<Term, (f32, u8)>::default(), Vec::new());
    for (at, name) in (0..).zip(names) {
        let spellings = spelled.iter().filter(|other| other.name == at).map(|other| &other.terms);
        let spellings = Vec::from_iter(spellings.chain([&name.terms]));
        let read = thinned_for(spellings.iter().copied(), posts);
        let naming = Vec::from_iter(spellings.iter().flat_map(|terms| with_all(terms, &read)));
        let all = naming.len() as f32 * scale(&read, posts);
        let sample = distinct::sample(naming, MOST_SAMPLED);
        let mut counts = FxHashMap::<Term, usize>::default();
        sample.iter().flat_map(|doc| doc.terms()).for_each(|&term| *counts.entry(term).or_default() += 1);
        for (term, count) in counts {
            let share = count as f32 / sample.len() as f32;
            if count >= LEAST_POSTS
                && share >= LEAST_SHARE
                && is_free(term)
                && share * all >= LEAST_RETURN * posts.frequency(term) as f32
            {
                let claim = best.entry(term).or_default();
                if share * all > claim.0 {
                    *claim = (share * all, at);
                }
                sources.extend(sample.iter().filter(|doc| doc.terms().contains(&term)).take(LEAST_POSTS));
            }
        }
    }
    let mut found =
        Vec::from_iter(best.into_iter().map(|(term, (_, name))| OtherName { terms: vec![term], name }));
    found.sort_by_key(|other| other.terms[0]);
    (found, sources)
}

/// Enough of `posts` to sample those with a name, in any of its spellings. A rare name keeps them all.
pub fn thinned_for<'a, 'p>(
    spellings: impl Iterator<Item = &'p Vec<Term>>,
    posts: &'p Pool<'a>,
) -> Cow<'p, Pool<'a>> {
    let rarest = |terms: &Vec<Term>| terms.iter().map(|&term| posts.frequency(term)).min();
    match MOST_READ / spellings.filter_map(rarest).sum::<usize>() as f32 {
        share if share < 1.0 => Cow::Owned(posts.thinned(share)),
        _ => Cow::Borrowed(posts),
    }
}

/// How many of `posts` each one of `read` stands for.
pub fn scale(read: &Pool, posts: &Pool) -> f32 {
    posts.len() as f32 / read.len().max(1) as f32
}

/// The posts that have all these terms.
pub fn with_all<'a>(terms: &[Term], posts: &Pool<'a>) -> impl Iterator<Item = Doc<'a>> {
    let rarest = terms.iter().copied().min_by_key(|&term| posts.frequency(term));
    let found = rarest.into_iter().flat_map(|term| posts.with_term(term));
    found.filter(|doc| terms.len() == 1 || terms.iter().all(|term| doc.terms().contains(term)))
}
