//! The words of a claim or a headline, and which of them are names.

use std::ops::Range;

use super::Claim;
use crate::text::{self, Language, Origin, Term};

/// A word whose capital may only open a sentence is taken for a name if it is rarer than this.
const RARE: f32 = 3e-5;

/// The same where all words have capitals or none has, and for the nouns of German.
const RARE_WITHOUT_CAPITALS: f32 = 3e-6;

/// Common initials of up to this many letters are words: CEO, TV.
const EVERYDAY_INITIALS: usize = 3;

/// A text with no more terms than the first is a statement, as is one sentence with no more than the second.
const FEW_TERMS: usize = 8;
const TERMS_OF_A_SENTENCE: usize = 20;

const APOSTROPHES: [char; 2] = ['\'', '’'];

const QUESTION_TERMS: usize = 2;

#[derive(Clone, Copy)]
pub struct Mention<'a> {
    pub term: Term,
    /// Without a possessive or another ending after an apostrophe.
    pub written: &'a str,
    pub is_name: bool,
    pub is_place: bool,
    /// The space or hyphen between it and the word before, if nothing else is there.
    pub joint: Option<&'a str>,
}

impl Mention<'_> {
    pub fn is_small(&self) -> bool {
        self.written.chars().all(char::is_lowercase)
    }
}

/// Each term once, in order. A handle says who is spoken to, and is left out.
pub fn mentions(text: &str, language: Language) -> Vec<Mention<'_>> {
    let tokens = text::tokens(text, language).into_iter().filter(|token| token.origin != Origin::Mention);
    let words: Vec<(Term, Range<usize>)> =
        tokens.filter_map(|token| Some((Term::of(&token.term?), token.span))).collect();
    let has_capital = |span: &Range<usize>| text[span.clone()].contains(char::is_uppercase);
    // In a few words, all may be names.
    let is_title_case =
        words.len() > 3 && words.iter().all(|(_, span)| !text[span.clone()].starts_with(char::is_lowercase));
    let capitals_tell =
        !is_title_case && text.contains(char::is_uppercase) && text.contains(char::is_lowercase);
    let (mut found, mut end) = (Vec::<Mention>::new(), None);
    for (term, span) in words {
        let (frequency, word) = (text::frequency(term, language), &text[span.clone()]);
        // Turkish sets the endings of a name apart, and most names that take one are places.
        let is_place = text::is_place(term, language)
            || language == Language::Turkish && has_capital(&span) && word.contains(APOSTROPHES);
        let is_name = match word.starts_with(char::is_alphabetic) && !text::is_calendar_word(term, language) {
            false => false,
            true if is_place => true,
            true if frequency > RARE
                && !word.contains(char::is_lowercase)
                && word.len() <= EVERYDAY_INITIALS =>
            {
                false
            }
            true if !capitals_tell => frequency < RARE_WITHOUT_CAPITALS,
            true if language == Language::German => has_capital(&span) && frequency < RARE,
            true => has_capital(&span) && (frequency < RARE || !text::opens_sentence(&text[..span.start])),
        };
        let joint = end
            .replace(span.end)
            .and_then(|end| text.get(end..span.start))
            .filter(|gap| matches!(*gap, " " | "-"));
        if found.iter().all(|other| other.term != term) {
            found.push(Mention {
                term,
                written: word.split(APOSTROPHES).next().unwrap_or(word),
                is_name,
                is_place,
                joint,
            });
        }
    }
    found
}

impl Claim {
    /// Whether it holds the address of an article, and at most a question such as "Is this true?".
    pub(super) fn is_only_an_address(&self) -> bool {
        let words = mentions(&self.text, self.language);
        !self.links.is_empty() && words.len() <= QUESTION_TERMS && !words.iter().any(|word| word.is_name)
    }

    /// Whether it states one thing. A longer post names much besides its claim, so what it adds is no disagreement.
    pub(super) fn is_statement(&self) -> bool {
        let terms = self.words.terms().len();
        // A pasted post ends in a dash and its author.
        let is_one_sentence = || text::sentences(&self.text).len() == 1 && !self.text.contains("— ");
        terms <= FEW_TERMS || terms <= TERMS_OF_A_SENTENCE && is_one_sentence()
    }
}

/// The same for two texts with the same words, whatever their case, punctuation and links.
pub fn wording(text: &str) -> Term {
    let words = text.split_whitespace().filter(|word| !word.contains("://"));
    let parts = words
        .flat_map(|word| word.split(|found: char| !found.is_alphanumeric()))
        .filter(|part| !part.is_empty());
    Term::of(&text::fold(&Vec::from_iter(parts).join(" ")))
}
