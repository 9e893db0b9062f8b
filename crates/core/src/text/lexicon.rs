//! How common each word is in each language. `scripts/word_lists.py` makes the lists.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::script::Script;
use super::{Language, Term, fold};

/// In centibels: 300 is one running word in 10³, 600 one in 10⁶.
pub type Rarity = i16;

/// Thirty times.
const FAR_COMMONER: Rarity = 150;

/// Of all running words.
pub fn share(rarity: Rarity) -> f32 {
    10f32.powf(f32::from(rarity) / -100.0)
}

/// A language's words as they are spelt, commonest first.
pub fn words(language: Language) -> impl Iterator<Item = (&'static str, Rarity)> {
    read(language.word_list())
}

/// Each line of a list is a rarity, then the words that have it.
pub fn read(list: &'static str) -> impl Iterator<Item = (&'static str, Rarity)> {
    list.lines().flat_map(|line| {
        let mut fields = line.split_ascii_whitespace();
        let rarity =
            fields.next().and_then(|field| field.parse().ok()).expect("a line opens with its rarity");
        fields.map(move |word| (word, rarity))
    })
}

/// A word that more languages list than this, besides English and Turkish, says little about any of them.
pub const MOST_LISTINGS: usize = 5;

/// The step in which the rarities of those languages are kept.
const STEP: Rarity = 4;

/// A word's rarity in each language that lists it.
#[derive(Debug, Clone, Copy, Default)]
pub struct Entry {
    /// In English and in Turkish.
    own: [Rarity; 2],
    /// The other languages where it is commonest, each with its rarity in steps. Zero stands for none.
    listings: [(u8, u8); MOST_LISTINGS],
}

impl Entry {
    pub fn rarity(self, language: Language) -> Option<Rarity> {
        match self.own.get(language as usize) {
            Some(&rarity) => (rarity > 0).then_some(rarity),
            None => self.listings().find(|listing| listing.0 == language).map(|listing| listing.1),
        }
    }

    /// Besides English and Turkish, the commonest first.
    pub fn listings(self) -> impl Iterator<Item = (Language, Rarity)> {
        let listed = self.listings.into_iter().take_while(|&(_, steps)| steps > 0);
        listed.map(|(language, steps)| (Language::ALL[usize::from(language)], Rarity::from(steps) * STEP))
    }

    /// Of several spellings that fold alike, the first counts.
    fn add(&mut self, language: Language, rarity: Rarity) {
        if self.rarity(language).is_some() {
            return;
        }
        let listing = (language as u8, (rarity / STEP) as u8);
        if let Some(own) = self.own.get_mut(language as usize) {
            *own = rarity;
        } else if let Some(at) = self.listings.iter().position(|other| other.1 == 0 || other.1 > listing.1) {
            self.listings[at..].rotate_right(1);
            self.listings[at] = listing;
        }
    }

    /// Is it far commoner in `language` than in `rival`? Names and loans that both use belong to neither.
    pub fn belongs_to(self, language: Language, rival: Language) -> bool {
        self.rarity(language)
            .is_some_and(|own| self.rarity(rival).is_none_or(|other| own + FAR_COMMONER <= other))
    }

    /// In the language where it is commonest.
    pub fn least_rarity(self) -> Option<Rarity> {
        self.own_rarity().into_iter().chain(self.listings().map(|(_, rarity)| rarity).take(1)).min()
    }

    /// In the commoner of English and Turkish.
    pub fn own_rarity(self) -> Option<Rarity> {
        self.own.into_iter().filter(|&rarity| rarity > 0).min()
    }
}

/// The hash of a word once it is folded.
pub fn key(word: &str) -> Term {
    if word.is_ascii() { Term::of(word) } else { Term::of(&fold(word)) }
}

fn entries(in_latin: bool) -> FxHashMap<Term, Entry> {
    let mut entries = FxHashMap::<Term, Entry>::with_capacity_and_hasher(400_000, Default::default());
    for language in Language::ALL.into_iter().filter(|language| Script::Latin.writes(*language) == in_latin) {
        words(language)
            .for_each(|(word, rarity)| entries.entry(key(word)).or_default().add(language, rarity));
    }
    entries
}

pub fn look_up(folded: &str) -> Entry {
    static LATIN: LazyLock<FxHashMap<Term, Entry>> = LazyLock::new(|| entries(true));
    static OTHERS: LazyLock<FxHashMap<Term, Entry>> = LazyLock::new(|| entries(false));
    let entries = if Script::of(folded) == Script::Latin { &LATIN } else { &OTHERS };
    entries.get(&Term::of(folded)).copied().unwrap_or_default()
}
