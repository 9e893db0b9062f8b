//! A text's words as they are written, and the term of each in a given language.

use super::cache::{self, Key, Question};
use super::characters::{Class, class};
use super::scanner::Scanner;
use super::script::unspaced_words;
use super::stem::Stem;
use super::word::Word;
use super::{Language, Origin, Term, hashtag, spelling};
use std::ops::Range;

/// How the cache says that a word is dropped.
const NO_TERM: u64 = 0;

fn is_name(origin: Origin) -> bool {
    matches!(origin, Origin::Mention | Origin::Cashtag)
}

pub fn stem(written: &str, language: Language, origin: Origin) -> Stem {
    let word = Word::new(written);
    let corrected = if is_name(origin) { None } else { spelling::correct(&word, language) };
    Stem::of(corrected.map_or(word, |right| Word::new(&right)), language)
}

/// A word as it stands in a text.
#[derive(Clone, Copy)]
pub(super) struct Written<'a> {
    pub text: &'a str,
    pub origin: Origin,
    pub key: Key,
}

impl<'a> Written<'a> {
    #[inline]
    pub fn new(text: &'a str, origin: Origin) -> Self {
        Self { text, origin, key: Key::of(text) }
    }

    pub fn all_in(text: &'a str) -> impl Iterator<Item = Self> {
        Scanner::new(text).flat_map(move |(span, origin)| {
            let joined = &text[span];
            let (unspaced, parts) = match is_unspaced(joined) {
                true => (unspaced_words(joined), None),
                false => (Vec::new(), Some(hashtag::parts(joined, origin))),
            };
            let parts = unspaced.into_iter().chain(parts.into_iter().flatten());
            parts.map(move |part| Self::new(&joined[part], origin))
        })
    }

    pub fn is_name(self) -> bool {
        is_name(self.origin)
    }

    #[inline]
    pub fn term(self, language: Language) -> Option<Term> {
        let question = if self.is_name() { Question::NameTerm(language) } else { Question::Term(language) };
        let hash = cache::remember(question, self.key, || {
            stem(self.text, language, self.origin).term().map_or(NO_TERM, |term| Term::of(&term).0)
        });
        (hash != NO_TERM).then_some(Term(hash))
    }
}

#[inline]
pub fn for_each_word(text: &str, scanner: Scanner, mut visit: impl FnMut(Range<usize>, Origin)) {
    for (span, origin) in scanner {
        let joined = &text[span.clone()];
        let mut visit_part =
            |part: Range<usize>| visit(span.start + part.start..span.start + part.end, origin);
        if is_unspaced(joined) {
            unspaced_words(joined).into_iter().for_each(visit_part);
        } else {
            hashtag::parts(joined, origin).for_each(&mut visit_part);
        }
    }
}

#[inline]
fn is_unspaced(joined: &str) -> bool {
    joined.starts_with(|first: char| !first.is_ascii() && class(first) == Class::Unspaced)
}
