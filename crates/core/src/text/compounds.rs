//! Splits the compounds of languages that write them as one word: `Bahn|streik`.

use super::Language::{self, Danish, Dutch, English, German, Norwegian, Swedish};
use super::cache::{self, Key, Question};
use super::hashtag::Cuts;
use super::lexicon::{self, Rarity};
use super::word::Word;
use super::{fold, stopwords};

const SHORTEST_PART: usize = 4;

/// What no list has can still be a first part, before a last one as long as this.
const BESIDE_UNLISTED: usize = 6;
const UNLISTED: Rarity = 700;

/// A compound as common as this is a word of its own.
const EVERYDAY: Rarity = 470;

pub fn are_joined_in(language: Language) -> bool {
    matches!(language, German | Dutch | Swedish | Danish | Norwegian)
}

pub fn cuts(word: &str, language: Language) -> Cuts {
    if !are_joined_in(language) || !(2 * SHORTEST_PART..=Cuts::BITS as usize).contains(&word.len()) {
        return 0;
    }
    cache::remember(Question::CompoundCuts(language), Key::of(word), || {
        std::iter::successors(last_part(word, language), |&end| last_part(&word[..end], language))
            .fold(0, |cuts, start| cuts | 1 << start)
    })
}

/// Where the last part starts, in the reading whose parts are commonest.
fn last_part(word: &str, language: Language) -> Option<usize> {
    let whole = lexicon::look_up(&fold(word));
    // One that English knows is mostly a name: Zuckerberg.
    let is_whole =
        whole.rarity(English).is_some() || whole.rarity(language).is_some_and(|rarity| rarity <= EVERYDAY);
    if is_whole || !word.chars().all(char::is_alphabetic) {
        return None;
    }
    let rarity = |part: &str| lexicon::look_up(&fold(part)).rarity(language);
    let is_stopword =
        |part: &str| stopwords::contains(&Word::new(part), lexicon::look_up(&fold(part)), language);
    let reading = |(start, _)| {
        let (first, last) = word.split_at(start);
        let letters = last.chars().count();
        // An s often joins the parts.
        let of_first = rarity(first).or_else(|| rarity(first.strip_suffix('s')?));
        let of_first = of_first.or((letters >= BESIDE_UNLISTED).then_some(UNLISTED))?;
        let of_last =
            rarity(last).filter(|_| letters >= SHORTEST_PART && !is_stopword(first) && !is_stopword(last))?;
        Some((of_first + of_last, start))
    };
    word.char_indices().skip(SHORTEST_PART).filter_map(reading).min().map(|(_, start)| start)
}
