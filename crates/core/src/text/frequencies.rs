//! How common each term is, for a server that has seen no text yet.
//!
//! The tables are the word lists, summed by term. Stemming those takes too long to do at every start, so the
//! test below writes them.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::{Language, Term, lexicon};

/// The share of an unlisted term: that of the rarest listed English words.
const FLOOR: f32 = 1e-7;

/// The share of running words in `language` that have this term.
pub fn frequency(term: Term, language: Language) -> f32 {
    static SHARES: [OnceLock<FxHashMap<Term, f32>>; 3] = [const { OnceLock::new() }; 3];
    let shares = SHARES[language as usize].get_or_init(|| {
        lexicon::read(table(language)).map(|(term, rarity)| (Term::of(term), share(rarity))).collect()
    });
    shares.get(&term).copied().unwrap_or(FLOOR)
}

fn share(rarity: lexicon::Rarity) -> f32 {
    10f32.powf(f32::from(rarity) / -100.0)
}

fn table(language: Language) -> &'static str {
    match language {
        Language::English => include_str!("../../assets/text/terms-en.txt"),
        Language::Turkish => include_str!("../../assets/text/terms-tr.txt"),
        Language::Other => include_str!("../../assets/text/terms-other.txt"),
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::text::stem::Stem;
    use crate::text::word::Word;

    fn summed_by_term(language: Language) -> String {
        let mut shares = BTreeMap::<String, f64>::new();
        for (word, rarity) in lexicon::words(language) {
            if let Some(term) = Stem::of(Word::new(word), language).term() {
                *shares.entry(term).or_default() += 10f64.powf(f64::from(rarity) / -100.0);
            }
        }
        let mut lines = BTreeMap::<i32, Vec<String>>::new();
        for (term, share) in shares {
            lines.entry((-100.0 * share.log10()).round() as i32).or_default().push(term);
        }
        lines.iter().map(|(rarity, terms)| format!("{rarity} {}\n", terms.join(" "))).collect()
    }

    #[test]
    fn term_tables_are_current() {
        for language in Language::ALL {
            let current = summed_by_term(language);
            if std::env::var_os("UPDATE_TERMS").is_some() {
                let path =
                    format!("{}/assets/text/terms-{}.txt", env!("CARGO_MANIFEST_DIR"), language.code());
                std::fs::write(path, current).unwrap();
            } else {
                assert!(
                    current == table(language),
                    "terms changed: raise ANALYZER_VERSION, and run `UPDATE_TERMS=1 cargo test term_tables`"
                );
            }
        }
    }
}
