//! The texts of requests and articles, with their languages.

use crate::records::Article;
use crate::text::Language;

/// In one request.
pub(super) const MAX_TEXTS: usize = 1000;

/// So much of a body tells its language.
const LANGUAGE_SAMPLE_BYTES: usize = 500;

pub(super) fn language_of(article: &Article) -> Language {
    let lead = &article.body()[..article.body().floor_char_boundary(LANGUAGE_SAMPLE_BYTES)];
    Language::of(article.language.as_deref(), &format!("{} {lead}", article.title()))
}

/// Each text with the language given, or else its own.
pub(super) fn with_languages<'a>(texts: &'a [String], language: Option<&str>) -> Vec<(&'a str, Language)> {
    texts.iter().map(|text| (text.as_str(), Language::of(language, text))).collect()
}
