//! A term's translations, by way of English. `scripts/dictionaries.py` makes the dictionaries.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::lexicon::{self, Rarity};
use super::stem::Stem;
use super::word::Word;
use super::{Language, Term};

/// A word that English lists, and no rarer than this, also stands for itself. Most are names.
const KNOWN_IN_ENGLISH: Rarity = 660;

#[derive(Default)]
struct Dictionary {
    to_english: FxHashMap<Term, Vec<Term>>,
    from_english: FxHashMap<Term, Vec<Term>>,
}

impl Dictionary {
    fn of(language: Language) -> &'static Self {
        static ALL: [OnceLock<Dictionary>; Language::COUNT] = [const { OnceLock::new() }; Language::COUNT];
        ALL[language as usize].get_or_init(|| {
            let mut dictionary = Self::default();
            for (word, translations) in language.dictionary().lines().filter_map(|line| line.split_once(' '))
            {
                dictionary.add(term(word, language), translations.split(' '));
            }
            let is_known = |word: &&str| {
                let in_english = lexicon::look_up(&super::fold(word)).rarity(Language::English);
                in_english.is_some_and(|rarity| rarity <= KNOWN_IN_ENGLISH)
            };
            // English and Turkish give a name the same term already.
            let words = lexicon::words(language).take_while(|_| !language.has_own_rules());
            for word in words.map(|(word, _)| word).filter(is_known) {
                dictionary.add(term(word, language), [word]);
            }
            dictionary
        })
    }

    fn add<'a>(&mut self, foreign: Option<Term>, translations: impl IntoIterator<Item = &'a str>) {
        let Some(foreign) = foreign else { return };
        for english in translations.into_iter().filter_map(|word| term(word, Language::English)) {
            if english != foreign
                && !self.to_english.get(&foreign).is_some_and(|known| known.contains(&english))
            {
                self.to_english.entry(foreign).or_default().push(english);
                self.from_english.entry(english).or_default().push(foreign);
            }
        }
    }
}

fn term(word: &str, language: Language) -> Option<Term> {
    Stem::of(Word::new(word), language).term().map(|term| Term::of(&term))
}

/// What a term of one language may be in another. The term itself comes first, since it may be a name.
pub fn translations(term: Term, from: Language, to: Language) -> impl Iterator<Item = Term> {
    let with_itself = |table: &'static FxHashMap<Term, Vec<Term>>, term: Term| {
        [term].into_iter().chain(table.get(&term).into_iter().flatten().copied())
    };
    let (from, to) = (Dictionary::of(from), Dictionary::of(to));
    with_itself(&from.to_english, term).flat_map(move |english| with_itself(&to.from_english, english))
}
