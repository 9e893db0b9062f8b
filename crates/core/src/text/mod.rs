//! Words: from a text to the terms that matchers see. `docs/text.md` gives the rules and the reasons.
//!
//! `scanner` finds the words, `hashtag` splits the joined ones, `word` tidies each, and `stem` gives its term and lemma.

mod analyzer;
mod cache;
mod calendar;
mod casing;
mod characters;
mod compounds;
mod detection;
mod dictionary;
mod english;
mod frequencies;
mod hashtag;
mod language;
mod lexicon;
mod number;
mod places;
mod scanner;
mod script;
mod sentence;
mod spelling;
mod stem;
mod stopwords;
mod tags;
mod term;
#[cfg(test)]
mod tests;
mod turkish;
mod vocabulary;
mod word;
mod word_evidence;
mod written;

pub use analyzer::{Token, for_each_term, hashtag_words, language_and_terms, terms, tokens};
pub use calendar::is_calendar_word;
pub use casing::{fold, lowercase};
pub use dictionary::translations;
pub use frequencies::frequency;
pub use language::Language;
pub use places::is_place;
pub use scanner::Origin;
pub use sentence::{opens_sentence, sentences};
pub use tags::{is_in_tag, tags};
pub use term::{Term, distinct};

/// Raised whenever some text would get other terms, so that what was fitted on the old ones is fitted again.
pub const ANALYZER_VERSION: u32 = 3;

/// Reads the word lists now, which the first text would otherwise wait a tenth of a second for.
pub fn load_lists() {
    for language in [Language::English, Language::Turkish] {
        for term in terms("books kitaplar", language) {
            frequency(term, language);
        }
    }
}
