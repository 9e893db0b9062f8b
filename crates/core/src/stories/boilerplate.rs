//! The bylines, notices and footers that an outlet puts around its articles.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use crate::text;

/// The most sentences that are cut from each end. Versions of one report share their middle, which so stays.
const HEAD: usize = 2;
const TAIL: usize = 6;

/// A sentence is boilerplate once an outlet has used it under this many titles.
const TITLES: usize = 3;

/// Hashes of the sentences at both ends of an article's body.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Edges {
    title: u64,
    head: Vec<u64>,
    /// The last first.
    tail: Vec<u64>,
}

impl Edges {
    pub fn of(outlet: &str, title: &str, body: &str) -> Self {
        let hash = |sentence: &str, with_names: bool| {
            let mut hasher = Xxh3::with_seed(xxh3_64(outlet.as_bytes()));
            let words =
                sentence.split(|found: char| !found.is_alphanumeric()).filter(|word| !word.is_empty());
            // Bylines differ only in their names, and notices in their dates.
            let is_fixed = |word: &str| {
                word.starts_with(|first: char| first.is_alphabetic() && !first.is_uppercase())
                    && word.chars().nth(3).is_some()
            };
            let kept = words.enumerate().filter(|&(at, word)| with_names || at == 0 || is_fixed(word));
            kept.for_each(|(_, word)| word.hash(&mut hasher));
            hasher.finish()
        };
        let sentences = text::sentences(body);
        let (head, rest) = sentences.split_at(HEAD.min(sentences.len()));
        let tail = rest.iter().rev().map(|sentence| hash(sentence, false));
        Self {
            title: xxh3_64(title.as_bytes()),
            head: head.iter().map(|sentence| hash(sentence, true)).collect(),
            tail: tail.chain(head.iter().rev().map(|sentence| hash(sentence, true))).take(TAIL).collect(),
        }
    }
}

/// How many sentences at each end of a body are boilerplate.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Boilerplate {
    pub head: u8,
    pub tail: u8,
}

impl Boilerplate {
    /// That of each article, as far as these articles show it.
    pub fn of_each(articles: &[&Edges]) -> Vec<Self> {
        let mut titles = FxHashMap::<u64, Vec<u64>>::default();
        for edges in articles {
            for &sentence in edges.head.iter().chain(&edges.tail) {
                let titles = titles.entry(sentence).or_default();
                if titles.len() < TITLES && !titles.contains(&edges.title) {
                    titles.push(edges.title);
                }
            }
        }
        let run =
            |sentences: &[u64]| sentences.iter().take_while(|&one| titles[one].len() == TITLES).count() as u8;
        articles.iter().map(|edges| Self { head: run(&edges.head), tail: run(&edges.tail) }).collect()
    }

    /// What either knows to be boilerplate.
    pub fn union(self, other: Self) -> Self {
        Self { head: self.head.max(other.head), tail: self.tail.max(other.tail) }
    }

    pub fn strip(self, body: &str) -> &str {
        if self == Self::default() {
            return body;
        }
        let sentences = text::sentences(body);
        let kept = sentences.get(self.head.into()..sentences.len().saturating_sub(self.tail.into()));
        let offset = |sentence: &str| sentence.as_ptr().addr() - body.as_ptr().addr();
        match kept.and_then(|kept| kept.first().zip(kept.last())) {
            Some((first, last)) => &body[offset(first)..offset(last) + last.len()],
            None => "",
        }
    }
}
