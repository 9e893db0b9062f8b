//! The names of days and months. They have capitals in some languages, but name no subject.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::{Language, Term, terms, translations};

const ENGLISH: &str = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday January February March April May June \
    July August September October November December Jan Feb Aug Sept Oct Nov Dec";
const TURKISH: &str = "Pazartesi Salı Çarşamba Perşembe Cuma Cumartesi Pazar Ocak Şubat Mart Nisan Mayıs Haziran Temmuz \
    Ağustos Eylül Ekim Kasım Aralık";

pub fn is_calendar_word(term: Term, language: Language) -> bool {
    static WORDS: LazyLock<FxHashSet<(Term, Language)>> = LazyLock::new(|| {
        let of = |(words, language)| terms(words, language).into_iter().map(move |term| (term, language));
        [(ENGLISH, Language::English), (TURKISH, Language::Turkish)].into_iter().flat_map(of).collect()
    });
    if language.has_own_rules() {
        return WORDS.contains(&(term, language));
    }
    translations(term, language, Language::English)
        .any(|english| WORDS.contains(&(english, Language::English)))
}
