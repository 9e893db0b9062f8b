//! Turkish morphology: the root of an inflected word.
//!
//! Each root that the word could start with is extended by the suffixes that may follow it, spelt by the rules
//! of sound, until the word is used up. The likeliest reading wins. A plain letter may stand for a Turkish one,
//! so `ogrencilerin` gives `öğrenci`.

mod loans;
mod roots;
mod sounds;
mod suffixes;

pub use loans::loan_root;
use roots::{Fit, Stem};
use sounds::{Context, is_vowel};
use suffixes::State;

use super::{Language, lexicon};

/// Longer than any word in real use. It bounds the search.
const MOST_LETTERS: usize = 40;
/// In centibels, like all costs here.
const MISSING_DIACRITIC: i32 = 150;
/// For `ağıza`, where `ağza` is right.
const UNCHANGED_STEM: i32 = 200;
/// A name has a capital, and an apostrophe before its endings, if the writer takes care.
const CARELESS_NAME: i32 = 100;

/// Favours a word that the dictionary has as it stands: `yoğun` (dense) is seldom a form of `yok`.
const HEADWORD: i32 = 80;
/// A word that is this much commoner than its reading predicts only looks inflected: `Putin` is not `put-in`.
const COINCIDENCE: i32 = 260;

/// The root of a word in lower case, if it reads as Turkish.
pub fn root(word: &str, capitalised: bool) -> Option<&'static str> {
    let letters: Vec<char> = word.chars().take(MOST_LETTERS + 1).map(sounds::without_circumflex).collect();
    if letters.len() > MOST_LETTERS {
        return None;
    }
    let plain: String = letters.iter().map(|&letter| sounds::plain(letter)).collect();
    let ends = plain.char_indices().map(|(at, letter)| at + letter.len_utf8());
    let stems = ends.flat_map(|end| roots::stems(&plain[..end]));
    let readings = stems.filter_map(|stem| {
        let (cost, slips) = read(stem, &letters, capitalised)?;
        // Typing plainly is one choice, however many letters it touches. Among Turkish letters, each is a slip.
        let surcharge = MISSING_DIACRITIC * if word.is_ascii() { slips.min(1) } else { 2 * slips };
        Some((cost + surcharge, slips, cost, stem.root))
    });
    let (_, _, cost, root) = readings.min()?;
    let seen = lexicon::look_up(&plain).rarity(Language::Turkish);
    seen.is_none_or(|seen| cost < i32::from(seen) + COINCIDENCE).then_some(root)
}

/// The cost of reading a word from this stem, and the number of diacritics that it lacks.
fn read(stem: &Stem, word: &[char], capitalised: bool) -> Option<(i32, i32)> {
    let (typed, rest) = word.split_at(stem.spelling.chars().count());
    let slips: i32 = stem
        .spelling
        .chars()
        .zip(typed)
        .map(|(right, &typed)| sounds::slips(right, typed))
        .sum::<Option<_>>()?;
    let vowel_follows = rest.first().is_some_and(|&letter| is_vowel(letter));
    let misfit = match stem.fit {
        Fit::BeforeVowel if !vowel_follows => return None,
        Fit::BeforeConsonant if vowel_follows => UNCHANGED_STEM,
        Fit::Name if rest.is_empty() && capitalised => -2 * HEADWORD,
        Fit::Name => CARELESS_NAME,
        _ if rest.is_empty() && stem.state == State::Noun => -HEADWORD,
        _ => 0,
    };
    let (later_slips, endings) = best_endings(stem.state, stem.context, rest)?;
    Some((i32::from(stem.rarity) + misfit + endings, slips + later_slips))
}

/// The fewest missing diacritics, then the least cost, with which suffixes can spell `rest`.
fn best_endings(state: State, context: Context, rest: &[char]) -> Option<(i32, i32)> {
    if state == State::End {
        return rest.is_empty().then_some((0, 0));
    }
    let ways = state.suffixes().iter().filter_map(|&(template, cost, next)| {
        let spelt = context.spell(template, rest)?;
        let (slips, later) = best_endings(next, spelt.context, spelt.rest)?;
        Some((spelt.slips + slips, cost + later))
    });
    ways.min()
}
