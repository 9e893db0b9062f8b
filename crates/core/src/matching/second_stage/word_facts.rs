//! What the word lists say of a post's term. Every article asks about the same few thousand, so each thread remembers them.

use std::cell::RefCell;

use super::glossary::rarity;
use crate::text::{self, Language, Term};

const REMEMBERED: usize = 1 << 14;

#[derive(Clone, Copy)]
pub struct WordFacts {
    pub rarity: f32,
    pub is_place: bool,
}

type Slot = Option<(Term, Language, WordFacts)>;

thread_local! {
    static SLOTS: RefCell<Vec<Slot>> = RefCell::new(vec![None; REMEMBERED]);
}

impl WordFacts {
    #[inline]
    pub fn of(term: Term, language: Language) -> Self {
        SLOTS.with_borrow_mut(|slots| match &mut slots[term.0 as usize % REMEMBERED] {
            Some((known, of, facts)) if (*known, *of) == (term, language) => *facts,
            slot => {
                let facts = Self { rarity: rarity(term, language), is_place: text::is_place(term, language) };
                slot.insert((term, language, facts)).2
            }
        })
    }
}
