//! The words that name countries, regions and towns.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::Language::{self, English};
use super::{Term, fold, frequency, lexicon, terms, translations};

/// A place's term may be this many times as common as its name. Else it is another word's too: Angers and anger.
const MOST_SHARED: f32 = 3.0;

/// A foreign term is a place if one in so many of its translations is.
const TRANSLATIONS: usize = 3;

pub fn is_place(term: Term, language: Language) -> bool {
    static PLACES: LazyLock<FxHashSet<Term>> = LazyLock::new(|| {
        let term = |word: &str| {
            let (term, rarity) =
                (*terms(word, English).first()?, lexicon::look_up(&fold(word)).rarity(English)?);
            (frequency(term, English) <= MOST_SHARED * lexicon::share(rarity)).then_some(term)
        };
        include_str!("../../assets/text/places.txt").lines().filter_map(term).collect()
    });
    if language == English {
        return PLACES.contains(&term);
    }
    let (mut places, mut all) = (0, 0);
    for english in translations(term, language, English) {
        (places, all) = (places + usize::from(PLACES.contains(&english)), all + 1);
    }
    // The term itself is among them, and is seldom English.
    places > 0 && TRANSLATIONS * places >= all - 1
}
