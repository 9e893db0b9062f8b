//! How common each word is in each language. `scripts/word_lists.py` makes the lists.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::{Language, Term, fold};

/// In centibels: 300 is one running word in 10³, 600 one in 10⁶.
pub type Rarity = i16;

/// Thirty times.
const FAR_COMMONER: Rarity = 150;

/// A language's words as they are spelt, commonest first.
pub fn words(language: Language) -> impl Iterator<Item = (&'static str, Rarity)> {
    let list = match language {
        Language::English => include_str!("../../assets/text/words-en.txt"),
        Language::Turkish => include_str!("../../assets/text/words-tr.txt"),
        Language::Other => include_str!("../../assets/text/words-other.txt"),
    };
    read(list)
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

/// A word's rarity in each language that lists it.
#[derive(Debug, Clone, Copy, Default)]
pub struct Entry([Rarity; 3]);

impl Entry {
    pub fn rarity(self, language: Language) -> Option<Rarity> {
        Some(self.0[language as usize]).filter(|&rarity| rarity > 0)
    }

    /// Is it far commoner in `language` than in `rival`? Names and loans that both use belong to neither.
    pub fn belongs_to(self, language: Language, rival: Language) -> bool {
        self.rarity(language)
            .is_some_and(|own| self.rarity(rival).is_none_or(|other| own + FAR_COMMONER <= other))
    }

    /// In the language where it is commonest.
    pub fn least_rarity(self) -> Option<Rarity> {
        Language::ALL.into_iter().filter_map(|language| self.rarity(language)).min()
    }
}

static ENTRIES: LazyLock<FxHashMap<Term, Entry>> = LazyLock::new(|| {
    let mut entries = FxHashMap::<Term, Entry>::with_capacity_and_hasher(200_000, Default::default());
    for language in Language::ALL {
        for (word, rarity) in words(language) {
            let key = if word.is_ascii() { Term::of(word) } else { Term::of(&fold(word)) };
            let known = &mut entries.entry(key).or_default().0[language as usize];
            if *known == 0 {
                *known = rarity;
            }
        }
    }
    entries
});

pub fn look_up(folded: &str) -> Entry {
    ENTRIES.get(&Term::of(folded)).copied().unwrap_or_default()
}
