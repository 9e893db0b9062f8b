//! Names and loans that took their endings without an apostrophe: `twitterda`, `putinin`.

use super::sounds::Context;
use super::suffixes::State;
use super::{MOST_LETTERS, best_endings};
use crate::text::{fold, lexicon};

const SHORTEST_ROOT: usize = 4;
const UNLISTED_ROOT: i32 = 900;

/// The start of `word`, if that is a commoner word and the rest is a noun's endings.
///
/// An unknown root, or a word that may be a name itself, needs an ending that is plainly Turkish.
pub fn loan_root(word: &str, capitalised: bool) -> Option<&str> {
    let letters: Vec<char> = word.chars().take(MOST_LETTERS + 1).collect();
    if letters.len() > MOST_LETTERS {
        return None;
    }
    let rarity = |word: &str| lexicon::look_up(&fold(word)).own_rarity();
    let own = rarity(word);
    let readings = word.char_indices().enumerate().skip(SHORTEST_ROOT).filter_map(|(count, (at, _))| {
        let (root, rest) = (&word[..at], &letters[count..]);
        let (_, endings) = Context::after_foreign(root)
            .filter_map(|context| best_endings(State::Noun, context, rest))
            .min()?;
        let (is_long, is_turkish) = (rest.len() >= 3, rest.len() >= 2 && rest.contains(&'ı'));
        let cost = match rarity(root) {
            Some(root) if own.is_none_or(|own| root < own) && (!capitalised || is_long || is_turkish) => {
                root.into()
            }
            None if own.is_none() && !capitalised && (is_long || is_turkish) => UNLISTED_ROOT,
            _ => return None,
        };
        Some((cost + endings, root))
    });
    readings.min().map(|(_, root)| root)
}
