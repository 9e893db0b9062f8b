//! All that any classifier can know of a text.

use super::counts;
use crate::learn::encoder::{Embedding, EncoderError, Encoders};
use crate::text::{self, Language};

#[derive(Debug, Clone)]
pub struct Reading {
    pub language: Language,
    pub(super) words: Vec<Word>,
    /// Emoji, and the small words that matchers drop. They say little of a subject, and much of a manner.
    pub(super) marks: Vec<String>,
    pub(super) counts: Vec<f32>,
    pub(super) embedding: Option<Embedding>,
}

#[derive(Debug, Clone)]
pub(super) struct Word {
    pub term: String,
    pub lemma: String,
    /// A Turkish word in full, where its term is only its first letters.
    pub form: Option<String>,
}

/// Bounds the time and memory that one text takes: about 1,500 words.
const MAX_BYTES: usize = 10_000;

impl Reading {
    pub fn new(text: &str, language: Language, embedding: Option<Embedding>) -> Self {
        let text = &text[..text.floor_char_boundary(MAX_BYTES)];
        let tokens = text::tokens(text, language);
        let counts = counts::of(text, &tokens, language);
        let mut marks: Vec<String> = text.matches(is_emoji).map(str::to_owned).collect();
        let mut words = Vec::new();
        for token in tokens {
            match token.term {
                Some(term) => {
                    let form = (language == Language::Turkish).then(|| text::fold(&token.text));
                    words.push(Word { form: form.filter(|form| *form != term), term, lemma: token.lemma });
                }
                None => marks.push(text::fold(&token.text)),
            }
        }
        Self { language, words, marks, counts, embedding }
    }

    /// Whether the built-in classifiers know its words or its meaning.
    pub fn suits_builtins(&self) -> bool {
        self.language.has_own_rules() || self.embedding.is_some()
    }

    /// Reads many texts, with the encoder if there is one.
    pub fn all(texts: &[(&str, Language)], encoder: Option<&Encoders>) -> Result<Vec<Self>, EncoderError> {
        Encoders::read_all(encoder, texts, Self::new)
    }
}

/// The Unicode blocks of symbols, dingbats and pictographs.
fn is_emoji(found: char) -> bool {
    matches!(found, '\u{2600}'..='\u{27bf}' | '\u{1f300}'..='\u{1faff}')
}
