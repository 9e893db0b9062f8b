//! One word's term and lemma.

use rust_stemmers::{Algorithm, Stemmer};

use super::characters::{self, is_apostrophe};
use super::{Language, fold, lowercase, number, stopwords};

/// No language has longer words. Past this a word is a token without a term.
pub const LONGEST_WORD_BYTES: usize = 120;

const TURKISH_TERM_LETTERS: usize = 5;

pub struct Word {
    /// As written, less entities, the dots of initials, and any ending after an apostrophe.
    pub base: String,
    pub folded: String,
    /// What followed the apostrophe, folded.
    pub ending: String,
}

impl Word {
    pub fn new(written: &str) -> Self {
        let plain: String = characters::indices(written).map(|(_, found)| found).collect();
        let mut parts = plain.split(is_apostrophe);
        let mut base = parts.next().unwrap_or_default().to_owned();
        let mut ending = parts.next().unwrap_or_default();
        if !base.starts_with(|first: char| first.is_ascii_digit()) {
            base.retain(|found| !matches!(found, '.' | '-' | '&'));
        }
        if !ending.is_empty() {
            match (fold(&base).as_str(), fold(ending).as_str()) {
                // French and Italian articles come first: l'Ukraine.
                ("l" | "d", name) if name.len() > 3 => base = ending.to_owned(),
                ("o", name) if name.len() > 3 => base += ending,
                ("kur" | "qur", "an") => base += ending,
                (verb, "t") if verb.ends_with('n') => base += ending,
                _ => return Self { folded: fold(&base), ending: fold(ending), base },
            }
            ending = parts.next().unwrap_or_default();
        }
        let folded = if base == "US" || fold(&plain).starts_with("u.s") && base.len() == 2 {
            "usa".to_owned()
        } else {
            fold(&base)
        };
        Self { folded, ending: fold(ending), base }
    }

    pub fn term(&self, language: Language) -> Option<String> {
        let lone_letter = self.folded.len() <= 1 && !self.is_number();
        let dropped = lone_letter
            || self.base.len() > LONGEST_WORD_BYTES
            || stopwords::contains(&self.folded, language);
        (!dropped).then(|| self.stem(language))
    }

    pub fn stem(&self, language: Language) -> String {
        match language {
            _ if self.is_number() => number::plain(&self.folded),
            Language::English => Stemmer::create(Algorithm::English).stem(&self.folded).into_owned(),
            Language::Turkish => self.folded.chars().take(TURKISH_TERM_LETTERS).collect(),
            Language::Other => self.folded.clone(),
        }
    }

    pub fn lemma(&self, language: Language) -> String {
        lowercase(&self.base, language)
    }

    pub fn is_number(&self) -> bool {
        self.folded.starts_with(|first: char| first.is_ascii_digit())
    }
}
