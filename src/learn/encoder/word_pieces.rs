//! BERT's tokenizer, put together from the parts of rten-text, whose whole cannot be shared between threads.

use std::collections::HashMap;

use rten_text::models::{Model, WordPiece};
use rten_text::normalizers::{self, BertOptions, Normalizer};
use rten_text::pre_tokenizers::{self, PreTokenizer};
use serde::Deserialize;

use super::EncoderError;

/// The length at which MiniLM was trained, and its tokenizer cuts: about a hundred words.
const MAX_PIECES: usize = 128;

/// The little that we need of `tokenizer.json`.
#[derive(Deserialize)]
struct File {
    normalizer: Casing,
    model: Vocabulary,
}

#[derive(Deserialize)]
struct Casing {
    lowercase: bool,
    strip_accents: Option<bool>,
}

#[derive(Deserialize)]
struct Vocabulary {
    vocab: HashMap<String, u32>,
}

pub struct WordPieces {
    normalizer: normalizers::Bert,
    vocabulary: WordPiece,
    start: u32,
    end: u32,
    unknown: u32,
}

impl WordPieces {
    pub fn from_json(json: &[u8]) -> Result<Self, EncoderError> {
        let File { normalizer: Casing { lowercase, strip_accents }, model } =
            serde_json::from_slice(json).map_err(failure)?;
        let id = |piece| model.vocab.get(piece).copied().ok_or_else(|| failure(format!("it lacks {piece}")));
        let strip_accents = strip_accents.unwrap_or(lowercase);
        Ok(Self {
            normalizer: normalizers::Bert::new(BertOptions { lowercase, strip_accents }),
            start: id("[CLS]")?,
            end: id("[SEP]")?,
            unknown: id("[UNK]")?,
            vocabulary: WordPiece::from_vocab(model.vocab, Default::default()),
        })
    }

    pub fn ids(&self, text: &str) -> Result<Vec<i32>, EncoderError> {
        let (text, _) = self.normalizer.normalize(&tidy(text)).map_err(failure)?;
        let mut ids = vec![self.start];
        for word in pre_tokenizers::Bert::new().pre_tokenize(&text).map_err(failure)? {
            let pieces = self.vocabulary.encode(word).map_err(failure)?;
            // In BERT a word with an unknown piece is unknown as a whole.
            ids.extend(if pieces.contains(&self.unknown) { vec![self.unknown] } else { pieces });
        }
        ids.truncate(MAX_PIECES - 1);
        ids.push(self.end);
        Ok(ids.into_iter().map(u32::cast_signed).collect())
    }
}

/// The two steps of BERT's normalizer that rten-text leaves out: invisible characters go, and each Chinese
/// character is a word.
fn tidy(text: &str) -> String {
    let mut tidied = String::with_capacity(text.len());
    for found in text.chars() {
        match found {
            '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' => {}
            '\u{feff}' | '\u{fffd}' => {}
            '\u{3400}'..='\u{4dbf}' | '\u{4e00}'..='\u{9fff}' => tidied.extend([' ', found, ' ']),
            _ if found.is_control() && !found.is_whitespace() => {}
            _ => tidied.push(found),
        }
    }
    tidied
}

fn failure(cause: impl ToString) -> EncoderError {
    EncoderError::Tokenizer(cause.to_string())
}
