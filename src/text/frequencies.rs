//! How common each term is, for a server that has seen no text yet.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::word::Word;
use super::{Language, Term, lexicon};

/// The share of an unlisted term: that of the rarest listed English words.
const FLOOR: f32 = 1e-7;

/// The share of running words in `language` that have this term.
pub fn frequency(term: Term, language: Language) -> f32 {
    static SHARES: [OnceLock<FxHashMap<Term, f32>>; 3] = [const { OnceLock::new() }; 3];
    SHARES[language as usize].get_or_init(|| shares(language)).get(&term).copied().unwrap_or(FLOOR)
}

fn shares(language: Language) -> FxHashMap<Term, f32> {
    let mut shares = FxHashMap::default();
    for (word, rarity) in lexicon::words(language) {
        let term = Term::of(&Word::new(word).stem(language));
        *shares.entry(term).or_default() += 10f32.powf(f32::from(rarity) / -100.0);
    }
    shares
}
