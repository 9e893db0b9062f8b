//! A text's tokens, and the quick way to its terms alone.

use super::written::{Written, for_each_word, stem};
use std::ops::Range;

use super::scanner::Scanner;
use super::{Language, Origin, Term, compounds, detection, hashtag, lowercase};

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

/// Every word in order. Links are not words, and a hashtag or handle gives the words in it.
pub fn tokens(text: &str, language: Language) -> Vec<Token> {
    let mut tokens = Vec::new();
    for_each_part(text, language, |span, origin| {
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
    for_each_part(text, language, |span, origin| {
        if let Some(term) = Written::new(&text[span.clone()], origin).term(language) {
            visit(term, span);
        }
    });
}

/// Each word, or each part of a compound.
#[inline]
fn for_each_part(text: &str, language: Language, mut visit: impl FnMut(Range<usize>, Origin)) {
    for_each_word(text, Scanner::new(text), |span, origin| {
        for part in hashtag::cut(span.len(), compounds::cuts(&text[span.clone()], language)) {
            visit(span.start + part.start..span.start + part.end, origin);
        }
    });
}

/// What [`Language::of`] and then [`terms`] give, from one scan of the text.
pub fn language_and_terms(code: Option<&str>, text: &str) -> (Language, Vec<Term>) {
    let mut words = Vec::with_capacity((text.len() / 4).min(64));
    for_each_word(text, Scanner::new(text), |span, origin| words.push(Written::new(&text[span], origin)));
    words.iter().for_each(|word| word.key.prefetch());
    let language = Language::named_by(code).unwrap_or_else(|| detection::detect(words.iter().copied()));
    if compounds::are_joined_in(language) {
        return (language, terms(text, language));
    }
    let mut terms = Vec::with_capacity(words.len());
    terms.extend(words.iter().filter_map(|word| word.term(language)));
    (language, terms)
}

/// The words of a hashtag, given with or without its `#`, in lower case.
pub fn hashtag_words(tag: &str, language: Language) -> Vec<String> {
    let mut words = Vec::new();
    for_each_word(tag, Scanner::in_hashtag(tag), |span, _| words.push(lowercase(&tag[span], language)));
    words
}
