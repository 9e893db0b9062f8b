//! Words that say nothing of a text's subject.

use std::sync::{LazyLock, OnceLock};

use rustc_hash::FxHashSet;

use super::Language::{self, English, Other, Turkish};
use super::lexicon::Entry;
use super::script::Script;
use super::word::Word;
use super::{fold, lowercase};

/// The marks of reposting, and what is left of cut links and entities, in any language.
const PLATFORM: [&str; 9] = ["rt", "mt", "via", "amp", "http", "https", "htt", "www", "com"];
/// Only folding makes them stopwords: su (water) is not şu (that).
const LOOKALIKES: [&str; 3] = ["su", "şen", "ün"];

const SHORT_WORD: usize = 3;

static ENGLISH: LazyLock<FxHashSet<String>> =
    LazyLock::new(|| folded(include_str!("../../assets/text/stopwords-en.txt")));
static TURKISH: LazyLock<FxHashSet<String>> =
    LazyLock::new(|| folded(include_str!("../../assets/text/stopwords-tr.txt")));

fn folded(list: &str) -> FxHashSet<String> {
    list.split_whitespace().map(fold).collect()
}

/// Of the text's language, or plainly of the other one: "the" is dropped from Turkish text, but "can" is not.
pub fn contains(word: &Word, entry: Entry, language: Language) -> bool {
    let folded = word.folded.as_str();
    let english = || ENGLISH.contains(folded) && word.base.is_ascii();
    let turkish =
        || TURKISH.contains(folded) && !LOOKALIKES.contains(&lowercase(&word.base, Turkish).as_str());
    PLATFORM.contains(&folded)
        || match language {
            English => english() || !word.is_short_english(entry) && turkish(),
            Turkish => turkish() || entry.belongs_to(English, Turkish) && english(),
            Other => english() || listed(Other).contains(folded) || is_short_word(word),
            _ => listed(language).contains(folded) || entry.belongs_to(English, language) && english(),
        }
}

fn listed(language: Language) -> &'static FxHashSet<String> {
    static ALL: [OnceLock<FxHashSet<String>>; Language::COUNT] = [const { OnceLock::new() }; Language::COUNT];
    ALL[language as usize].get_or_init(|| {
        let mut lists =
            include_str!("../../assets/text/stopwords.txt").lines().filter_map(|line| line.split_once(' '));
        lists.find(|(code, _)| *code == language.code()).map(|(_, words)| folded(words)).unwrap_or_default()
    })
}

/// In any alphabet the commonest words are the shortest. Capitals after the first letter mark an abbreviation.
fn is_short_word(word: &Word) -> bool {
    let has_case = word.base.to_lowercase() != word.base.to_uppercase();
    let letters = if has_case { SHORT_WORD } else { usize::from(Script::of(&word.folded) != Script::Han) };
    word.folded.chars().count() <= letters && !word.base.chars().skip(1).any(char::is_uppercase)
}
