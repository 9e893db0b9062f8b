//! Corrects stretched words and slips of one letter. Missing Turkish letters are restored by `turkish`.
//!
//! A name corrected is worse than a slip left alone. So only a word in lower case can be a slip, only the slips
//! that fingers make are tried, and only a common word is offered.

use super::lexicon::{self, Rarity};
use super::word::Word;
use super::{Language, english, fold, lowercase, turkish};

const LONGEST_BYTES: usize = 60;
/// Each stretch doubles the spellings to try.
const MOST_STRETCHES: usize = 4;
/// Shorter words have too many neighbours.
const SHORTEST_SLIP: usize = 6;
/// The lists hold the usual misspellings too. A listed word counts as one if it is long, rare, and 100 times
/// rarer than its neighbour.
const SHORTEST_LISTED_SLIP: usize = 7;
const LISTED_SLIP: Rarity = 600;
const LISTED_SLIP_GAP: Rarity = 200;
const RAREST_CORRECTION: Rarity = 520;
const KEYBOARD: [&[u8]; 3] = [b"qwertyuiop", b"asdfghjkl", b"zxcvbnm"];

/// The word that was meant, if it is another.
pub fn correct(word: &Word, language: Language) -> Option<String> {
    let is_plain =
        word.folded.len() <= LONGEST_BYTES && word.folded.bytes().all(|byte| byte.is_ascii_lowercase());
    if !language.has_own_rules() || !is_plain {
        return None;
    }
    unstretch(word, language).or_else(|| mend_slip(word, language))
}

/// `cooool` gives `cool`, and `çoook` gives `çok`.
fn unstretch(word: &Word, language: Language) -> Option<String> {
    let longest = word.folded.as_bytes().chunk_by(u8::eq).map(<[u8]>::len).max()?;
    let listed = lexicon::look_up(&word.folded).least_rarity();
    // IEEE and XXIII are spelt so.
    if longest < 3 || longest == 3 && word.folded.len() <= 5 && !word.base.chars().any(char::is_lowercase) {
        return None;
    }
    let letters: Vec<char> = lowercase(&word.base, language).chars().collect();
    let mut spellings = vec![String::new()];
    for run in letters.chunk_by(char::eq) {
        let single = spellings.len();
        if run.len() >= 3 && single < 1 << MOST_STRETCHES {
            spellings.extend_from_within(..);
            spellings[single..].iter_mut().for_each(|spelling| spelling.push(run[0]));
        }
        let kept = if run.len() >= 3 { &run[..1] } else { run };
        spellings.iter_mut().for_each(|spelling| spelling.extend(kept));
    }
    let known = spellings
        .iter()
        .filter(|spelling| spelling.chars().count() > 1)
        .filter_map(|spelling| Some((lexicon::look_up(&fold(spelling)).rarity(language)?, spelling)));
    match known.min() {
        Some((rarity, spelling)) => listed.is_none_or(|listed| rarity < listed).then(|| spelling.clone()),
        None => spellings
            .into_iter()
            .find(|spelling| language == Language::Turkish && turkish::root(spelling, false).is_some()),
    }
}

fn mend_slip(word: &Word, language: Language) -> Option<String> {
    let typed = word.folded.as_bytes();
    if typed.len() < SHORTEST_SLIP
        || word.base.chars().any(char::is_uppercase)
        || !word.ending.is_empty() && word.ending != "s"
    {
        return None;
    }
    let rarest = match lexicon::look_up(&word.folded).least_rarity() {
        None => RAREST_CORRECTION,
        Some(listed) if listed > LISTED_SLIP && typed.len() >= SHORTEST_LISTED_SLIP => {
            listed - LISTED_SLIP_GAP
        }
        Some(_) => return None,
    };
    let is_rare_form = match language {
        Language::Turkish => turkish::root(&word.base, false).is_some(),
        _ => english::lemma(&word.folded) != word.folded,
    };
    if is_rare_form {
        return None;
    }
    let mut best: Option<(Rarity, String)> = None;
    for_each_neighbour(&word.folded, |neighbour| {
        if let Some(rarity) = lexicon::look_up(neighbour).rarity(language)
            && rarity <= best.as_ref().map_or(rarest, |(best, _)| best - 1)
        {
            best = Some((rarity, neighbour.to_owned()));
        }
    });
    best.map(|(_, right)| right)
}

/// What may have been meant by ASCII letters. The first is seldom wrong, and another last one is another word.
fn for_each_neighbour(typed: &str, mut visit: impl FnMut(&str)) {
    let letters = typed.as_bytes();
    let mut neighbour = String::with_capacity(typed.len() + 1);
    let mut replace = |at: usize, length: usize, with: &[u8]| {
        neighbour.clear();
        neighbour.push_str(&typed[..at]);
        neighbour.extend(with.iter().copied().map(char::from));
        neighbour.push_str(&typed[at + length..]);
        visit(&neighbour);
    };
    for at in 1..letters.len() {
        let (before, here) = (letters[at - 1], letters[at]);
        (b'a'..=b'z').for_each(|missed| replace(at, 0, &[missed]));
        if here == before {
            replace(at, 1, &[]);
        }
        let Some(&after) = letters.get(at + 1) else { break };
        replace(at, 2, &[after, here]);
        if are_near(here, before) || are_near(here, after) {
            replace(at, 1, &[]);
        }
        (b'a'..=b'z').filter(|&meant| are_near(here, meant)).for_each(|meant| replace(at, 1, &[meant]));
    }
}

/// Neighbours in a row of the keyboard, or two vowels.
fn are_near(one: u8, other: u8) -> bool {
    let side_by_side = |row: &&[u8]| row.windows(2).any(|keys| keys == [one, other] || keys == [other, one]);
    one != other
        && (b"aeiou".contains(&one) && b"aeiou".contains(&other) || KEYBOARD.iter().any(side_by_side))
}
