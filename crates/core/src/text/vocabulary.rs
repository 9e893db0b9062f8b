//! Stems for the languages that have only their word lists.

use std::sync::OnceLock;

use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::{FxHashMap, FxHashSet};

use super::word::Word;
use super::{Language, Term, fold, lexicon, lowercase};

/// Where Snowball has no stemmer, this many letters join most forms of a word.
const STEM_LETTERS: usize = 6;
const SHORTEST_STEM: usize = 3;
const VOWELS: &str = "aeiouyаеиіоуыэюяъь";

pub struct Vocabulary {
    language: Language,
    /// Of its list and its dictionary, by the folded word. Snowball needs the diacritics that people leave out.
    spellings: FxHashMap<Term, &'static str>,
    stems: FxHashSet<Term>,
}

impl Vocabulary {
    pub fn of(language: Language) -> &'static Self {
        static ALL: [OnceLock<Vocabulary>; Language::COUNT] = [const { OnceLock::new() }; Language::COUNT];
        ALL[language as usize].get_or_init(|| {
            let mut vocabulary =
                Self { language, spellings: FxHashMap::default(), stems: FxHashSet::default() };
            for (word, _) in lexicon::words(language) {
                vocabulary.spellings.entry(lexicon::key(word)).or_insert(word);
            }
            let stems = vocabulary.spellings.values().map(|word| Term::of(&vocabulary.stem_of(word)));
            vocabulary.stems = stems.collect();
            for (word, _) in language.dictionary().lines().filter_map(|line| line.split_once(' ')) {
                vocabulary.spellings.entry(lexicon::key(word)).or_insert(word);
            }
            vocabulary
        })
    }

    /// Folded.
    pub fn stem(&self, word: &Word) -> String {
        match self.spellings.get(&Term::of(&word.folded)) {
            Some(spelling) => self.stem_of(spelling),
            None => self.stem_of(&lowercase(&word.base, self.language)),
        }
    }

    /// Whether some listed word has it.
    pub fn has_stem(&self, stem: &str) -> bool {
        self.stems.contains(&Term::of(stem))
    }

    fn stem_of(&self, word: &str) -> String {
        use Language::*;
        let snowball = |algorithm| fold(&Stemmer::create(algorithm).stem(word));
        match self.language {
            Arabic => snowball(Algorithm::Arabic),
            Danish => snowball(Algorithm::Danish),
            Dutch => snowball(Algorithm::Dutch),
            Finnish => snowball(Algorithm::Finnish),
            French => snowball(Algorithm::French),
            German => snowball(Algorithm::German),
            Greek => snowball(Algorithm::Greek),
            Hungarian => snowball(Algorithm::Hungarian),
            Italian => snowball(Algorithm::Italian),
            Norwegian => snowball(Algorithm::Norwegian),
            Portuguese => snowball(Algorithm::Portuguese),
            Romanian => snowball(Algorithm::Romanian),
            Russian => snowball(Algorithm::Russian),
            Spanish => snowball(Algorithm::Spanish),
            Swedish => snowball(Algorithm::Swedish),
            Tamil => snowball(Algorithm::Tamil),
            Bulgarian | Catalan | Croatian | Czech | Icelandic | Latvian | Lithuanian | Macedonian
            | Polish | Slovak | Slovenian | Ukrainian => first_letters(&fold(word)),
            Korean => self.without_particles(&fold(word)).to_owned(),
            _ => fold(word),
        }
    }

    /// The Korean list holds words without the particles that are written after them.
    fn without_particles<'a>(&self, word: &'a str) -> &'a str {
        let ends = word.char_indices().map(|(at, letter)| at + letter.len_utf8()).skip(1);
        let listed =
            ends.map(|end| &word[..end]).filter(|start| self.spellings.contains_key(&Term::of(start)));
        listed.last().unwrap_or(word)
    }
}

fn first_letters(folded: &str) -> String {
    let mut letters = Vec::from_iter(folded.chars().take(STEM_LETTERS));
    while letters.len() > SHORTEST_STEM && letters.pop_if(|last| VOWELS.contains(*last)).is_some() {}
    letters.into_iter().collect()
}
