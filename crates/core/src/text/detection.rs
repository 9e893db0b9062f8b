//! Tells the language by naive Bayes over words. Diacritics are folded, so Turkish typed without them reads
//! as Turkish, and names have little say.

use super::cache::{self, Question};
use super::lexicon::{self, Rarity};
use super::word::{LONGEST_WORD_BYTES, Word};
use super::written::Written;
use super::{Language, Origin};

/// How much each of [`Language::ALL`] is doubted, in centibels.
type Doubt = [Rarity; 3];

const PRIOR: [i32; 3] = [0, 30, 200];
/// No single word settles it: texts quote other languages.
const MOST_DOUBT: Rarity = 300;
/// With this lead the rest of the text is not read.
const DECISIVE_LEAD: i32 = 1200;
const MOST_WORDS: usize = 400;
/// A word missing from a list is at least as rare as the list's end.
const UNLISTED: Doubt = [730, 650, 500];
const ENGLISH_ENDINGS: [&str; 6] = ["s", "re", "ve", "ll", "d", "m"];

pub fn detect<'a>(words: impl Iterator<Item = Written<'a>>) -> Language {
    let mut doubts = PRIOR;
    for word in words.take(MOST_WORDS).filter(|word| !word.is_name() && word.text.len() <= LONGEST_WORD_BYTES)
    {
        // Hashtags travel between languages.
        let halvings = u32::from(word.origin == Origin::Hashtag);
        let packed = cache::remember(Question::Evidence, word.key, || {
            let [english, turkish, other] = doubt(&Word::new(word.text));
            bytemuck::cast([english, turkish, other, 0])
        });
        let own: [Rarity; 4] = bytemuck::cast(packed);
        doubts.iter_mut().zip(own).for_each(|(sum, doubt)| *sum += i32::from(doubt) >> halvings);
        let least = doubts[0].min(doubts[1]).min(doubts[2]);
        if doubts.iter().filter(|&&doubt| doubt < least + DECISIVE_LEAD).count() == 1 {
            break;
        }
    }
    Language::ALL.into_iter().min_by_key(|&language| doubts[language as usize]).unwrap_or(Language::English)
}

fn doubt(word: &Word) -> Doubt {
    if word.folded.chars().any(|letter| letter >= '\u{370}') {
        return [MOST_DOUBT, MOST_DOUBT, 0];
    }
    let mut doubt =
        if word.is_number() || word.folded.len() < 2 || word.folded == "rt" { [0; 3] } else { of_base(word) };
    if word.base.starts_with(char::is_uppercase) {
        // English prints Turkish names in their own letters.
        let discount = if word.has_turkish_letters() { 3 } else { 2 };
        doubt = doubt.map(|doubt| doubt / discount);
    }
    let of_ending = match word.ending.as_str() {
        "" => [0; 3],
        ending if ENGLISH_ENDINGS.contains(&ending) => [0, 200, 150],
        _ => [200, 0, 100],
    };
    std::array::from_fn(|at| doubt[at] + of_ending[at])
}

fn of_base(word: &Word) -> Doubt {
    let entry = lexicon::look_up(&word.folded);
    let mut doubt = match entry.least_rarity() {
        Some(least) => Language::ALL.map(|language| {
            entry.rarity(language).unwrap_or(UNLISTED[language as usize].max(least + 100)) - least
        }),
        // The English list misses the fewest words.
        None => [60, 30, 0],
    };
    if word.has_turkish_letters() {
        doubt = [MOST_DOUBT, 0, MOST_DOUBT];
    } else if !word.base.is_ascii() {
        doubt[Language::English as usize] += 150;
    }
    doubt.map(|doubt| doubt.min(MOST_DOUBT))
}

impl Language {
    /// The likeliest language. A text that gives no sign is English.
    pub fn detect(text: &str) -> Self {
        detect(Written::all_in(text))
    }

    /// The language that `code` names or, if it names none, the detected one.
    pub fn of(code: Option<&str>, text: &str) -> Self {
        Self::named_by(code).unwrap_or_else(|| Self::detect(text))
    }
}
