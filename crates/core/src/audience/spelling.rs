//! From terms, which are hashes, back to words that a reader knows.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use crate::text::{self, Language, Origin, Term};

/// How often each term was written each way.
#[derive(Default)]
pub struct Spellings(FxHashMap<Term, FxHashMap<String, u32>>);

impl Spellings {
    /// A part of a hashtag or handle is spelled as the whole of it.
    pub fn read(&mut self, text: &str, language: Language) {
        for token in text::tokens(text, language) {
            let whole = |sign: char| {
                let start = text[..token.span.start].rfind(sign).unwrap_or(token.span.start);
                let rest = text[token.span.end..].trim_start_matches(text::is_in_tag);
                text[start..text.len() - rest.len()].to_owned()
            };
            let written = match token.origin {
                Origin::Word => token.text.clone(),
                Origin::Cashtag => format!("${}", token.text),
                Origin::Hashtag => whole('#'),
                Origin::Mention => whole('@'),
            };
            if let Some(term) = &token.term {
                self.add(Term::of(term), without_ending(&written));
            }
        }
    }

    pub fn add(&mut self, term: Term, written: &str) {
        *self.0.entry(term).or_default().entry(written.to_owned()).or_default() += 1;
    }

    /// A word rather than a hashtag, and that rather than a handle. Then the commonest, then the shortest.
    pub fn of(&self, term: Term) -> Option<&str> {
        let best = self.0.get(&term)?.iter().max_by_key(|&(written, uses)| {
            (!written.starts_with('@'), !written.starts_with('#'), uses, Reverse(written.len()), written)
        });
        best.map(|(written, _)| written.as_str())
    }
}

/// Apple's is Apple and Ankara'da is Ankara, but O'Brien is whole.
fn without_ending(word: &str) -> &str {
    word.rsplit_once(['\'', '’']).map(|(base, _)| base).filter(|base| base.len() > 1).unwrap_or(word)
}
