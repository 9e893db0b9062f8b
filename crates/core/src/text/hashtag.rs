//! Splits words that were written as one: `#BostonStrong`, `#prayforboston`.

use std::ops::Range;

use super::cache::{self, Key, Question};
use super::characters::is_apostrophe;
use super::lexicon::{self, Rarity};
use super::{Language, Origin, fold};

/// A bit for each byte at which a word starts. Longer tags stay whole.
pub type Cuts = u64;

const LISTED: [Language; 2] = [Language::English, Language::Turkish];

/// `#WhatsApp` stays whole, being at least a twentieth as common as the rarer of its parts.
const WHOLE_WORD_ALLOWANCE: Rarity = 130;
const SHORTEST_PHRASE: usize = 6;
/// A rare entry in the lists may be a hashtag itself, as "superbowl" is, and then gives way to long parts.
const LISTED_PHRASE: Rarity = 530;
const LISTED_PHRASE_ALLOWANCE: i32 = 280;
/// The price of leaving letters unexplained, as a name might be: a base, and so much a letter.
const UNKNOWN_WORD: i32 = 500;
const UNKNOWN_LETTER: i32 = 65;
/// Rare short entries are abbreviations, with which any name can be spelt. By length, the rarest to use.
const RAREST_PART: [Rarity; 5] = [0, 200, 370, 480, 570];

/// The byte ranges of the words in a hashtag or handle.
#[inline]
pub fn parts(joined: &str, origin: Origin) -> impl Iterator<Item = Range<usize>> + use<> {
    let cuts = match origin {
        _ if joined.len() > Cuts::BITS as usize => 0,
        Origin::Hashtag => cache::remember(Question::HashtagCuts, Key::of(joined), || cuts(joined, true)),
        Origin::Mention => cache::remember(Question::HandleCuts, Key::of(joined), || cuts(joined, false)),
        Origin::Word | Origin::Cashtag => 0,
    };
    cut(joined.len(), cuts)
}

#[inline]
pub fn cut(length: usize, mut cuts: Cuts) -> impl Iterator<Item = Range<usize>> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let end = if cuts == 0 { length } else { cuts.trailing_zeros() as usize };
        cuts &= cuts.wrapping_sub(1);
        (start < end).then(|| std::mem::replace(&mut start, end)..end)
    })
}

fn cuts(joined: &str, by_frequency: bool) -> Cuts {
    let tag = joined.split(is_apostrophe).next().unwrap_or_default();
    if tag.contains(|found: char| found.is_ascii() && !found.is_ascii_alphabetic()) {
        return 0;
    }
    let mut starts = case_changes(tag);
    if starts.is_empty() {
        if by_frequency && tag.len() >= SHORTEST_PHRASE {
            starts = likeliest_words(tag);
        }
    } else if is_one_word(tag, &starts) {
        starts.clear();
    }
    starts.into_iter().fold(0, |cuts, start| cuts | 1 << start)
}

/// Before each capital that follows a small letter, or that opens a word after capitals: `BBC|News`.
fn case_changes(tag: &str) -> Vec<usize> {
    let letters: Vec<(usize, char)> = tag.char_indices().filter(|(_, found)| found.is_alphabetic()).collect();
    let is_small = |at: usize| letters.get(at).is_some_and(|(_, letter)| letter.is_lowercase());
    // A last small letter is a plural, as in `#UFOs`.
    let opens_word = |at: usize| is_small(at - 1) || is_small(at + 1) && at + 2 < letters.len();
    (1..letters.len())
        .filter(|&at| letters[at].1.is_uppercase() && opens_word(at))
        .map(|at| letters[at].0)
        .collect()
}

fn is_one_word(tag: &str, starts: &[usize]) -> bool {
    let rarity = |word: &str| {
        let entry = lexicon::look_up(&fold(word));
        LISTED.into_iter().filter_map(|language| entry.rarity(language)).min()
    };
    let is_stray_letter = |part: &str| part.len() == 1 && !"AIOU".contains(part);
    let bounds = [&[0], starts, &[tag.len()]].concat();
    let parts: Vec<&str> = bounds.windows(2).map(|part| &tag[part[0]..part[1]]).collect();
    if let Some(whole) = rarity(tag) {
        return parts.iter().any(|part| {
            is_stray_letter(part) || rarity(part).is_none_or(|part| whole <= part + WHOLE_WORD_ALLOWANCE)
        });
    }
    // A brand too new for the lists shows by a scrap that is no word: BioNTech, ChatGPT.
    match parts[..] {
        [first, last] if last.len() <= 3 => {
            // One that is spelt as a word, such as Fog, may be as rare as a longer word.
            let rarest = RAREST_PART[if last.ends_with(char::is_lowercase) { 4 } else { 3 }];
            is_stray_letter(first) || is_stray_letter(last) || rarity(last).is_none_or(|last| last > rarest)
        }
        [first, _] => is_stray_letter(first),
        [_, middle, _] => is_stray_letter(middle),
        _ => false,
    }
}

/// The likeliest reading as words of one language (Viterbi over word frequencies), unless a name is likelier.
fn likeliest_words(tag: &str) -> Vec<usize> {
    let (mut folded, mut bounds) = (String::new(), Vec::new());
    for (at, letter) in tag.char_indices() {
        let plain = fold(&tag[at..at + letter.len_utf8()]);
        if !plain.is_empty() {
            bounds.push((at, folded.len()));
            folded += &plain;
        }
    }
    let letters = bounds.len();
    bounds.push((tag.len(), folded.len()));
    let unknown = UNKNOWN_WORD + UNKNOWN_LETTER * letters as i32;
    let listed = lexicon::look_up(&folded).least_rarity();
    let may_be_phrase = listed.is_some_and(|rarity| rarity > LISTED_PHRASE);
    let whole = listed.map_or(unknown, i32::from) + if may_be_phrase { LISTED_PHRASE_ALLOWANCE } else { 0 };
    let shortest = if may_be_phrase { 3 } else { 1 };

    let readings = LISTED.into_iter().filter_map(|language| {
        // For each number of letters, the least cost of reading them, and where the last word starts.
        let mut best: Vec<Option<(i32, usize)>> = vec![Some((0, 0))];
        for end in 1..=letters {
            // No phrase ends in "a" or "I".
            let ways = (0..end.min(letters - 1)).filter_map(|start| {
                let (before, _) = best[start]?;
                let rarity = lexicon::look_up(&folded[bounds[start].1..bounds[end].1]).rarity(language)?;
                let usable = RAREST_PART.get(end - start).is_none_or(|&rarest| rarity <= rarest);
                (usable && end - start >= shortest).then_some((before + i32::from(rarity), start))
            });
            best.push(ways.min());
        }
        let (cost, last) = best[letters]?;
        let starts = std::iter::successors(Some(last), |&end| best[end].map(|(_, start)| start));
        Some((cost, starts.take_while(|&start| start > 0).map(|start| bounds[start].0).collect::<Vec<_>>()))
    });
    readings.min().filter(|(cost, _)| *cost < whole).map(|(_, starts)| starts).unwrap_or_default()
}
