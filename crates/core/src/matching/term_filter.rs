//! A bit for each of some terms, by its hash. Most words of a post are not an article's, and this tells so without a search.

use serde::{Deserialize, Serialize};

use crate::text::Term;

const WORDS: usize = 16;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct TermFilter([u32; WORDS]);

impl TermFilter {
    pub fn of(terms: impl IntoIterator<Item = Term>) -> Self {
        let mut filter = Self::default();
        terms.into_iter().for_each(|term| filter.0[(term.0 >> 5) as usize % WORDS] |= 1 << (term.0 % 32));
        filter
    }

    #[inline]
    pub fn may_hold(&self, term: Term) -> bool {
        self.0[(term.0 >> 5) as usize % WORDS] & 1 << (term.0 % 32) != 0
    }
}
