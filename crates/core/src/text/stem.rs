//! A word's term and lemma.
//!
//! A word is stemmed by the rules of the language that it belongs to, whatever the text around it. So names meet
//! across languages, and a wrong guess at a text's language changes only the words that both languages use.

use super::Language::{self, English, Turkish};
use super::lexicon::{self, Entry, Rarity};
use super::script::Script;
use super::vocabulary::Vocabulary;
use super::word::{LONGEST_WORD_BYTES, Word};
use super::{english, fold, lowercase, number, stopwords, turkish};

/// Cutting a root here joins most of its derived words: Suriye and Suriyeli, öğretmen and öğretim.
const TURKISH_TERM_LETTERS: usize = 5;
/// A Turkish word that is less than this much rarer in English is also a name there.
const KNOWN_ABROAD: Rarity = 250;
/// A word this rare in English is taken for a rare form of a foreign word, if it has the stem of one.
const RARE_IN_ENGLISH: Rarity = 600;
/// "Be" and "do", which only carry the endings of the noun before them.
const LIGHT_VERBS: [&str; 2] = ["ol", "et"];

enum Rules {
    English,
    /// With the root, if the word has one.
    Turkish(Option<&'static str>),
    /// A foreign root, without its Turkish endings.
    Loan(String),
    /// The stem in a language that has only its lists.
    Listed(String),
    Plain,
}

pub struct Stem {
    word: Word,
    language: Language,
    entry: Entry,
    rules: Rules,
}

impl Stem {
    pub fn of(word: Word, language: Language) -> Self {
        let entry = lexicon::look_up(&word.folded);
        let in_english = entry.rarity(English);
        let is_turkish = entry.belongs_to(Turkish, English) || word.has_turkish_letters();
        let rules = match language {
            _ if word.is_number() || word.base.len() > LONGEST_WORD_BYTES => Rules::Plain,
            Turkish if is_turkish || in_english.is_none() || !word.base.is_ascii() => {
                turkish_rules(&word, entry)
            }
            English if is_turkish && !word.is_short_english(entry) => turkish_rules(&word, entry),
            English | Turkish => Rules::English,
            _ => foreign_rules(&word, entry, language),
        };
        Self { word, language, entry, rules }
    }

    pub fn term(&self) -> Option<String> {
        let folded = &self.word.folded;
        if self.word.base.len() > LONGEST_WORD_BYTES {
            return None;
        }
        if self.word.is_number() {
            return Some(number::plain(folded));
        }
        if folded.len() < 2 || stopwords::contains(&self.word, self.entry, self.language) {
            return None;
        }
        match &self.rules {
            Rules::English => Some(english::stem(folded)),
            Rules::Turkish(Some(root)) if LIGHT_VERBS.contains(root) => None,
            // Folded, "die" would be "be". It joins "death" instead.
            Rules::Turkish(Some("öl")) => Some("olum".to_owned()),
            Rules::Turkish(Some(root)) => Some(turkish_term(&fold(root), root, true)),
            Rules::Turkish(None) => {
                Some(turkish_term(folded, &self.word.base, self.word.has_turkish_letters()))
            }
            Rules::Loan(root) => Some(turkish_term(&fold(root), root, !root.is_ascii())),
            Rules::Listed(stem) => Some(stem.clone()),
            Rules::Plain => Some(folded.clone()),
        }
    }

    pub fn lemma(&self) -> String {
        let base = &self.word.base;
        match &self.rules {
            Rules::Turkish(Some(root)) => (*root).to_owned(),
            Rules::Loan(root) => root.clone(),
            Rules::Turkish(None) if !base.is_ascii() => lowercase(base, Turkish),
            // A capital may mark a name: Gates is no gate.
            Rules::English
                if self.language == English && base.bytes().all(|byte| byte.is_ascii_lowercase()) =>
            {
                english::lemma(base)
            }
            _ => lowercase(base, English),
        }
    }
}

/// Names and loans take their English terms, and so meet across languages.
fn foreign_rules(word: &Word, entry: Entry, language: Language) -> Rules {
    let (vocabulary, in_english) = (Vocabulary::of(language), entry.rarity(English));
    let stem = vocabulary.stem(word);
    let is_native = match entry.rarity(language) {
        _ if Script::of(&word.folded) != Script::Latin => true,
        Some(_) => entry.belongs_to(language, English),
        None => in_english.is_none_or(|rarity| rarity > RARE_IN_ENGLISH) && vocabulary.has_stem(&stem),
    };
    match is_native {
        true => Rules::Listed(stem),
        false if word.has_turkish_letters() && in_english.is_some() => Rules::Turkish(None),
        false => Rules::English,
    }
}

fn turkish_rules(word: &Word, entry: Entry) -> Rules {
    let capitalised = word.base.starts_with(char::is_uppercase) && word.base.ends_with(char::is_lowercase);
    // English has taken it in as a name, so it stays whole: Gülen is not "laughing".
    let known_abroad =
        entry.rarity(English).zip(entry.rarity(Turkish)).is_some_and(|(en, tr)| en < tr + KNOWN_ABROAD);
    if known_abroad && capitalised && word.folded.len() >= TURKISH_TERM_LETTERS {
        return Rules::Turkish(None);
    }
    let lower = lowercase(&word.base, Turkish);
    // A keyboard without İ gives I for both letters.
    let dotted =
        || word.base.contains('I').then(|| turkish::root(&lowercase(&word.base, English), capitalised))?;
    let root = turkish::root(&lower, capitalised).or_else(dotted);
    if root.is_none()
        && entry.rarity(English).is_none()
        && let Some(loan) = turkish::loan_root(&lower, capitalised)
    {
        return Rules::Loan(loan.to_owned());
    }
    Rules::Turkish(root)
}

/// A loan or a foreign name keeps its English term: `internetten` meets `internet`.
fn turkish_term(folded: &str, spelt: &str, looks_turkish: bool) -> String {
    let entry = lexicon::look_up(folded);
    let is_native = entry.belongs_to(Turkish, English)
        || looks_turkish && (entry.rarity(English).is_none() || !spelt.is_ascii());
    if is_native { folded.chars().take(TURKISH_TERM_LETTERS).collect() } else { english::stem(folded) }
}
