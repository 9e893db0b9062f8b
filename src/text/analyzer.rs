//! A text's tokens, and the quick way to its terms alone.

use std::ops::Range;

use super::cache::{self, Key, Question};
use super::scanner::Scanner;
use super::stem::Stem;
use super::word::Word;
use super::{Language, Origin, Term, detection, hashtag, lowercase, spelling};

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
        if let Some(term) = Written::new(&text[span.clone()], origin).term(language) {
            visit(term, span);
        }
    });
}

/// What [`Language::of`] and then [`terms`] give, from one scan of the text.
pub fn language_and_terms(code: Option<&str>, text: &str) -> (Language, Vec<Term>) {
    let mut words = Vec::with_capacity((text.len() / 4).min(64));
    for_each_word(text, Scanner::new(text), |span, origin| words.push(Written::new(&text[span], origin)));
    words.iter().for_each(|word| word.key.prefetch());
    let language = Language::named_by(code).unwrap_or_else(|| detection::detect(words.iter().copied()));
    let mut terms = Vec::with_capacity(words.len());
    terms.extend(words.iter().filter_map(|word| word.term(language)));
    (language, terms)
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
    fn new(text: &'a str, origin: Origin) -> Self {
        Self { text, origin, key: Key::of(text) }
    }

    pub fn all_in(text: &'a str) -> impl Iterator<Item = Self> {
        Scanner::new(text).flat_map(move |(span, origin)| {
            let joined = &text[span];
            hashtag::parts(joined, origin).map(move |part| Self::new(&joined[part], origin))
        })
    }

    pub fn is_name(self) -> bool {
        is_name(self.origin)
    }

    #[inline]
    fn term(self, language: Language) -> Option<Term> {
        let question = if self.is_name() { Question::NameTerm(language) } else { Question::Term(language) };
        let hash = cache::remember(question, self.key, || {
            stem(self.text, language, self.origin).term().map_or(NO_TERM, |term| Term::of(&term).0)
        });
        (hash != NO_TERM).then_some(Term(hash))
    }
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
