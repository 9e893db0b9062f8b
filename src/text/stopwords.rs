//! Words that say nothing of a text's subject.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::{Language, fold};

/// The marks of reposting, and what is left of cut links and entities, in any language.
const PLATFORM: [&str; 9] = ["rt", "mt", "via", "amp", "http", "https", "htt", "www", "com"];

static ENGLISH: LazyLock<FxHashSet<String>> =
    LazyLock::new(|| folded(include_str!("../../assets/text/stopwords-en.txt")));
static TURKISH: LazyLock<FxHashSet<String>> =
    LazyLock::new(|| folded(include_str!("../../assets/text/stopwords-tr.txt")));

fn folded(list: &str) -> FxHashSet<String> {
    list.split_whitespace().map(fold).collect()
}

pub fn contains(folded: &str, language: Language) -> bool {
    PLATFORM.contains(&folded)
        || match language {
            Language::English => ENGLISH.contains(folded),
            Language::Turkish => TURKISH.contains(folded),
            Language::Other => false,
        }
}
