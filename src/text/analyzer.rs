//! A text's tokens, and the quick way to its terms alone.

use std::ops::Range;

use super::cache::{self, Question};
use super::scanner::Scanner;
use super::stem::Stem;
use super::word::Word;
use super::{Language, Origin, Term, hashtag, lowercase, spelling};

/// A word of a text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Token {
    /// As written, without a leading `#`, `@` or `$`.
    pub text: String,
    /// The dictionary form, in lower case.
    pub lemma: String,
    /// What matchers see. `None` for a word that they drop.
    pub term: Option<String>,
    /// The bytes of `text` in the whole text.
    pub span: Range<usize>,
    pub origin: Origin,
}

/// How the cache says that a word is dropped.
const NO_TERM: u64 = 0;

/// Every word in order. Links are not words, and a hashtag or handle gives the words in it.
pub fn tokens(text: &str, language: Language) -> Vec<Token> {
    let mut tokens = Vec::new();
    for_each_word(text, Scanner::new(text), |span, origin| {
        let written = &text[span.clone()];
        let stem = stem(written, language, origin);
        tokens.push(Token { text: written.to_owned(), lemma: stem.lemma(), term: stem.term(), span, origin });
    });
    tokens
}

/// The terms of [`tokens`], in order and with repeats.
pub fn terms(text: &str, language: Language) -> Vec<Term> {
    let mut terms = Vec::with_capacity((text.len() / 6).min(64));
    for_each_term(text, language, |term, _| terms.push(term));
    terms
}

/// Visits each of [`terms`], with the bytes of its word.
#[inline]
pub fn for_each_term(text: &str, language: Language, mut visit: impl FnMut(Term, Range<usize>)) {
    for_each_word(text, Scanner::new(text), |span, origin| {
        let written = &text[span.clone()];
        let question = if is_name(origin) { Question::NameTerm(language) } else { Question::Term(language) };
        let hash = cache::remember(question, written, || {
            stem(written, language, origin).term().map_or(NO_TERM, |term| Term::of(&term).0)
        });
        if hash != NO_TERM {
            visit(Term(hash), span);
        }
    });
}

/// The words of a hashtag, given with or without its `#`, in lower case.
pub fn hashtag_words(tag: &str, language: Language) -> Vec<String> {
    let mut words = Vec::new();
    for_each_word(tag, Scanner::in_hashtag(tag), |span, _| words.push(lowercase(&tag[span], language)));
    words
}

#[inline]
fn for_each_word(text: &str, scanner: Scanner, mut visit: impl FnMut(Range<usize>, Origin)) {
    for (span, origin) in scanner {
        for part in hashtag::parts(&text[span.clone()], origin) {
            visit(span.start + part.start..span.start + part.end, origin);
        }
    }
}

fn is_name(origin: Origin) -> bool {
    matches!(origin, Origin::Mention | Origin::Cashtag)
}

fn stem(written: &str, language: Language, origin: Origin) -> Stem {
    let word = Word::new(written);
    let corrected = if is_name(origin) { None } else { spelling::correct(&word, language) };
    Stem::of(corrected.map_or(word, |right| Word::new(&right)), language)
}
