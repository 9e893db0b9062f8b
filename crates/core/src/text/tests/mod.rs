//! The analyzer, through its public functions.

mod languages;
mod properties;
mod spelling;
mod tokens;
mod turkish;

use super::{Language, tokens as tokenize};

/// The terms, with a space between them.
fn kept(text: &str, language: Language) -> String {
    tokenize(text, language).into_iter().filter_map(|token| token.term).collect::<Vec<_>>().join(" ")
}

fn lemmas(text: &str, language: Language) -> String {
    tokenize(text, language).into_iter().map(|token| token.lemma).collect::<Vec<_>>().join(" ")
}
