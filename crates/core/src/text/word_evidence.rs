//! What one word says about the language of its text.

use super::Language::{self, English, Turkish};
use super::lexicon::{self, MOST_LISTINGS, Rarity};
use super::script::Script;
use super::word::Word;

/// No single word settles it: texts quote other languages.
const MOST_DOUBT: Rarity = 300;

/// Texts in other scripts often quote Latin words, and seldom the reverse.
const OTHER_SCRIPT: Rarity = 450;

/// A word missing from a list is at least as rare as the list's end.
const UNLISTED_IN_ENGLISH: Rarity = 730;
const UNLISTED_IN_TURKISH: Rarity = 650;
const UNLISTED: Rarity = 600;

/// A language without lists shares short words with those that have them, by chance, and some long ones.
const SHARED_SHORT_WORD: Rarity = 110;
const SHARED_WORD: Rarity = 220;
const SHORT_WORD: usize = 3;

const ENGLISH_ENDINGS: [&str; 6] = ["s", "re", "ve", "ll", "d", "m"];

const NAMED: usize = MOST_LISTINGS - 1;

/// How much each language is doubted, in centibels.
#[derive(Clone, Copy, Default)]
pub struct Doubts {
    pub english: Rarity,
    pub turkish: Rarity,
    pub without_lists: Rarity,
    /// Every other language that `named` lacks.
    pub rest: Rarity,
    /// A language's number, and by how much less than `rest` it is doubted.
    pub named: [(u8, Rarity); NAMED],
}

impl Doubts {
    pub fn of(word: &Word) -> Self {
        let script = Script::of(&word.folded);
        if script != Script::Latin {
            return Self::of_other_script(word, script);
        }
        let says_nothing = word.is_number() || word.folded.len() < 2 || word.folded == "rt";
        let mut doubts = if says_nothing { Self::default() } else { Self::of_latin(word) };
        if word.base.starts_with(char::is_uppercase) {
            // English prints Turkish names in their own letters.
            doubts = doubts.divided(if word.has_turkish_letters() { 3 } else { 2 });
        }
        let [english, turkish, others] = match word.ending.as_str() {
            "" => [0; 3],
            ending if ENGLISH_ENDINGS.contains(&ending) => [0, 200, 150],
            _ => [200, 0, 100],
        };
        Self {
            english: doubts.english + english,
            turkish: doubts.turkish + turkish,
            without_lists: doubts.without_lists + others,
            rest: doubts.rest + others,
            ..doubts
        }
    }

    fn of_latin(word: &Word) -> Self {
        let entry = lexicon::look_up(&word.folded);
        if word.has_turkish_letters() && entry.rarity(Language::Romanian).is_none() {
            return Self { english: MOST_DOUBT, without_lists: 150, rest: MOST_DOUBT, ..Self::default() };
        }
        let accented = if word.base.is_ascii() { 0 } else { 150 };
        let Some(least) = entry.least_rarity() else {
            // The English list misses the fewest words.
            return Self { english: 80 + accented, turkish: 50, rest: 50, ..Self::default() };
        };
        let doubt = |rarity: Option<Rarity>, unlisted: Rarity| {
            (rarity.unwrap_or(unlisted.max(least + 100)) - least).min(MOST_DOUBT)
        };
        // Where even the last of its listings is common, so may it be in the languages that were left out.
        let rest = doubt(entry.listings().nth(NAMED).map(|(_, rarity)| rarity + 60), UNLISTED);
        let shared = if word.folded.len() <= SHORT_WORD { SHARED_SHORT_WORD } else { SHARED_WORD };
        let listed = entry.listings().map(|(language, rarity)| (language, doubt(Some(rarity), UNLISTED)));
        Self {
            english: (doubt(entry.rarity(English), UNLISTED_IN_ENGLISH) + accented).min(MOST_DOUBT),
            turkish: doubt(entry.rarity(Turkish), UNLISTED_IN_TURKISH),
            without_lists: doubt(None, UNLISTED).min(shared),
            rest,
            named: named(listed, rest),
        }
    }

    fn of_other_script(word: &Word, script: Script) -> Self {
        let entry = lexicon::look_up(&word.folded);
        let least = entry.least_rarity();
        let doubt = |language| match (entry.rarity(language), least) {
            (Some(rarity), Some(least)) => (rarity - least).min(200),
            (_, Some(least)) => (UNLISTED - least).clamp(100, 200),
            (_, None) => 30,
        };
        let writers = Language::ALL.into_iter().filter(|&language| script.writes(language));
        Self {
            english: OTHER_SCRIPT,
            turkish: OTHER_SCRIPT,
            without_lists: if least.is_some() { 150 } else { 0 },
            rest: OTHER_SCRIPT,
            named: named(writers.map(|language| (language, doubt(language))), OTHER_SCRIPT),
        }
    }

    pub fn divided(self, by: Rarity) -> Self {
        Self {
            english: self.english / by,
            turkish: self.turkish / by,
            without_lists: self.without_lists / by,
            rest: self.rest / by,
            named: self.named.map(|(language, lead)| (language, lead / by)),
        }
    }

    /// For the cache of words: six bits for each doubt and language, and four for each lead.
    pub fn packed(self) -> u64 {
        let steps = |doubt: Rarity, step: Rarity| ((doubt + step / 2) / step) as u64;
        let named = self.named.into_iter();
        let named =
            named.fold(0, |bits, (language, lead)| bits << 10 | u64::from(language) << 4 | steps(lead, 30));
        let doubts = [self.english, self.turkish, self.without_lists, self.rest].into_iter();
        doubts.fold(named, |bits, doubt| bits << 6 | steps(doubt, 10))
    }

    #[inline]
    pub fn unpacked(bits: u64) -> Self {
        let [english, turkish, without_lists, rest] =
            [18, 12, 6, 0].map(|at| (bits >> at & 63) as Rarity * 10);
        let named =
            [54, 44, 34, 24].map(|at| ((bits >> (at + 4) & 63) as u8, (bits >> at & 15) as Rarity * 30));
        Self { english, turkish, without_lists, rest, named }
    }
}

fn named(doubts: impl Iterator<Item = (Language, Rarity)>, rest: Rarity) -> [(u8, Rarity); NAMED] {
    let mut leads = doubts.filter(|&(language, _)| language != Language::Other);
    std::array::from_fn(|_| {
        leads.next().map_or((0, 0), |(language, doubt)| (language as u8, (rest - doubt).max(0)))
    })
}
