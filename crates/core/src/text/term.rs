//! What matchers see of a word.

use bytemuck::{Pod, Zeroable};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

/// The hash of a term's string: the same on every machine and in every release, so it needs no dictionary.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable, Serialize, Deserialize)]
#[repr(transparent)]
pub struct Term(pub u64);

impl Term {
    /// Hashes a string that is a term already, as in [`Token::term`](super::Token::term).
    pub fn of(term: &str) -> Self {
        Self(xxh3_64(term.as_bytes()))
    }
}

/// Each once, in the order of their first use.
pub fn distinct(mut terms: Vec<Term>) -> Vec<Term> {
    /// Up to here, scanning is quicker than hashing.
    const SHORT: usize = 64;
    if terms.len() > SHORT {
        let mut seen = FxHashSet::default();
        terms.retain(|&term| seen.insert(term));
        return terms;
    }
    let mut kept = 0;
    for at in 0..terms.len() {
        if !terms[..kept].contains(&terms[at]) {
            terms.swap(kept, at);
            kept += 1;
        }
    }
    terms.truncate(kept);
    terms
}
