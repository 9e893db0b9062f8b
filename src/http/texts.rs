//! The lists of texts that requests send.

use newsecho_core::text::Language;

/// In one request.
pub const MAX_TEXTS: usize = 1000;

/// Each text with the language given, or else its own.
pub fn with_languages<'a>(texts: &'a [String], language: Option<&str>) -> Vec<(&'a str, Language)> {
    texts.iter().map(|text| (text.as_str(), Language::of(language, text))).collect()
}
