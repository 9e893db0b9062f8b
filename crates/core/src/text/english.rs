//! English stems and dictionary forms.

use rust_stemmers::{Algorithm, Stemmer};

use super::Language;
use super::lexicon::{self, Rarity};

/// An ending, and what may have stood in its place.
const INFLECTIONS: [(&str, &str); 8] =
    [("ies", "y"), ("ied", "y"), ("s", ""), ("es", ""), ("ed", "e"), ("ed", ""), ("ing", "e"), ("ing", "")];
/// A dictionary form is seldom much rarer than its inflections: "jame" is not that of "james".
const RARER_BASE: Rarity = 150;

/// Snowball's stem of a folded word.
pub fn stem(folded: &str) -> String {
    let spelt_out = match folded {
        "bn" => "billion",
        "mln" => "million",
        "govt" => "government",
        _ => folded,
    };
    Stemmer::create(Algorithm::English).stem(spelt_out).into_owned()
}

/// Undoes a regular inflection, if that gives a known word with the same stem.
pub fn lemma(word: &str) -> String {
    let rarity = |word: &str| lexicon::look_up(word).rarity(Language::English);
    let rarest = rarity(word).map_or(Rarity::MAX, |own| own + RARER_BASE);
    let bases =
        INFLECTIONS.iter().filter_map(|(ending, was)| Some(format!("{}{was}", word.strip_suffix(ending)?)));
    let undoubled = ["ed", "ing"].iter().filter_map(|ending| {
        let base = word.strip_suffix(ending)?;
        matches!(base.as_bytes(), [.., a, b] if a == b).then(|| base[..base.len() - 1].to_owned())
    });
    bases
        .chain(undoubled)
        .find(|base| rarity(base).is_some_and(|rarity| rarity <= rarest) && stem(base) == stem(word))
        .unwrap_or_else(|| word.to_owned())
}
