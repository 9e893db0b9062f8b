//! How common each term is, for a server that has seen no text yet.
//!
//! The tables are the word lists, summed by term. Stemming the long lists of English and Turkish takes too long to do
//! at every start, so the test below writes their tables.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::stem::Stem;
use super::word::Word;
use super::{Language, Term, lexicon};

/// The share of an unlisted term: that of the rarest listed English words.
const FLOOR: f32 = 1e-7;

/// No word is commoner than this in a language that does not list it.
const MOST_UNLISTED: f32 = 2e-5;

/// The share of running words in `language` that have this term.
pub fn frequency(term: Term, language: Language) -> f32 {
    static SHARES: [OnceLock<FxHashMap<Term, f32>>; Language::COUNT] =
        [const { OnceLock::new() }; Language::COUNT];
    let shares = SHARES[language as usize].get_or_init(|| match table(language) {
        Some(table) => {
            lexicon::read(table).map(|(term, rarity)| (Term::of(term), lexicon::share(rarity))).collect()
        }
        None => summed_by_term(language)
            .into_iter()
            .map(|(term, share)| (Term::of(&term), share as f32))
            .collect(),
    });
    match shares.get(&term) {
        Some(&share) => share,
        None if language.has_own_rules() => FLOOR,
        // Numbers, names and loans are about as common everywhere.
        None => frequency(term, Language::English).min(MOST_UNLISTED),
    }
}

fn summed_by_term(language: Language) -> FxHashMap<String, f64> {
    let mut shares = FxHashMap::<String, f64>::default();
    for (word, rarity) in lexicon::words(language) {
        if let Some(term) = Stem::of(Word::new(word), language).term() {
            *shares.entry(term).or_default() += 10f64.powf(f64::from(rarity) / -100.0);
        }
    }
    shares
}

fn table(language: Language) -> Option<&'static str> {
    match language {
        Language::English => Some(include_str!("../../assets/text/terms-en.txt")),
        Language::Turkish => Some(include_str!("../../assets/text/terms-tr.txt")),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    fn written_out(language: Language) -> String {
        let shares = BTreeMap::from_iter(summed_by_term(language));
        let mut lines = BTreeMap::<i32, Vec<String>>::new();
        for (term, share) in shares {
            lines.entry((-100.0 * share.log10()).round() as i32).or_default().push(term);
        }
        lines.iter().map(|(rarity, terms)| format!("{rarity} {}\n", terms.join(" "))).collect()
    }

    #[test]
    fn term_tables_are_current() {
        for language in [Language::English, Language::Turkish] {
            let current = written_out(language);
            if std::env::var_os("UPDATE_TERMS").is_some() {
                let path =
                    format!("{}/assets/text/terms-{}.txt", env!("CARGO_MANIFEST_DIR"), language.code());
                std::fs::write(path, current).unwrap();
            } else {
                assert!(
                    Some(&*current) == table(language),
                    "terms changed: raise ANALYZER_VERSION, and run `UPDATE_TERMS=1 cargo test term_tables`"
                );
            }
        }
    }
}
