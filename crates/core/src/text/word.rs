//! A word without the punctuation inside it.

use super::characters::{self, is_apostrophe};
use super::lexicon::{Entry, Rarity};
use super::{Language, fold};

/// No language has longer words. Past this a word is a token without a term.
pub const LONGEST_WORD_BYTES: usize = 120;
/// About the 15,000 commonest words.
const EVERYDAY: Rarity = 550;

const ELIDED: [&str; 12] =
    ["l", "d", "qu", "un", "all", "dall", "dell", "nell", "sull", "quest", "jusqu", "lorsqu"];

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
        if base == "US" || base.eq_ignore_ascii_case("u.s") {
            base = "USA".to_owned();
        } else if !base.starts_with(|first: char| first.is_ascii_digit()) {
            base.retain(|found| !matches!(found, '.' | '-' | '&'));
        }
        if !ending.is_empty() {
            match (fold(&base).as_str(), fold(ending).as_str()) {
                // French and Italian articles come first: l'Ukraine.
                (article, name) if ELIDED.contains(&article) && name.len() > 3 => base = ending.to_owned(),
                ("o", name) if name.len() > 3 => base += ending,
                ("kur" | "qur", "an") => base += ending,
                (verb, "t") if verb.ends_with('n') => base += ending,
                _ => return Self { folded: fold(&base), ending: fold(ending), base },
            }
            ending = parts.next().unwrap_or_default();
        }
        let folded = fold(&base);
        Self { folded, ending: fold(ending), base }
    }

    /// Letters that hardly another language has.
    pub fn has_turkish_letters(&self) -> bool {
        self.base.contains(['ı', 'İ', 'ğ', 'Ğ', 'ş', 'Ş'])
    }

    /// In English text such a word is English, however common it is in Turkish: gun, ben, eden.
    pub fn is_short_english(&self, entry: Entry) -> bool {
        self.base.is_ascii()
            && self.base.len() <= 5
            && entry.rarity(Language::English).is_some_and(|rarity| rarity <= EVERYDAY)
    }

    pub fn is_number(&self) -> bool {
        self.folded.starts_with(|first: char| first.is_ascii_digit())
    }
}
