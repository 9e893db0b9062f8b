//! Words that say nothing of a text's subject.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::Language::{self, English, Other, Turkish};
use super::lexicon::Entry;
use super::word::Word;
use super::{fold, lowercase};

/// The marks of reposting, and what is left of cut links and entities, in any language.
const PLATFORM: [&str; 9] = ["rt", "mt", "via", "amp", "http", "https", "htt", "www", "com"];
/// Only folding makes them stopwords: su (water) is not şu (that).
const LOOKALIKES: [&str; 3] = ["su", "şen", "ün"];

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
            Other => false,
        }
}
