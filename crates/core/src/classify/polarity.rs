//! How much of a text is pleasant and how much unpleasant, by word lists.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::text::{self, Language, Token};

/// "Not good" is bad, but less so than "good" is good.
const NEGATED: f32 = -0.5;
/// How many words away a negation reaches.
const REACH: usize = 2;
const ENGLISH_NEGATIONS: [&str; 8] = ["not", "no", "never", "without", "cannot", "dont", "cant", "isnt"];
/// Stems that turn what follows as a negation does: "prevents cancer", "little progress".
const ENGLISH_TURNS: [&str; 16] = [
    "avert", "avoid", "combat", "curb", "cure", "cut", "eas", "end", "fewer", "foil", "halt", "lack",
    "littl", "lower", "prevent", "reduc",
];
/// Stems that turn what they follow, and then say nothing themselves: "unemployment falls".
const ENGLISH_FALLS: [&str; 6] = ["declin", "drop", "eas", "fall", "fell", "shrink"];
const TURKISH_NEGATIONS: [&str; 3] = ["değil", "degil", "yok"];

type Lexicon = FxHashMap<String, f32>;

/// The long list spells out its inflections. Finding their roots too would slow the first reply.
static ENGLISH: LazyLock<Lexicon> = LazyLock::new(|| {
    let events = include_str!("../../assets/classify/en/events.tsv");
    lexicon(events, include_str!("../../assets/classify/en/valence.tsv"), Language::English)
});
static TURKISH: LazyLock<Lexicon> =
    LazyLock::new(|| lexicon(include_str!("../../assets/classify/tr/polarity.tsv"), "", Language::Turkish));
static EMOTICONS: LazyLock<FxHashMap<&str, f32>> =
    LazyLock::new(|| entries(include_str!("../../assets/classify/emoticons.tsv")).collect());

/// The sums of the ratings on either side of zero, both as positive numbers.
#[derive(Debug, Default, PartialEq)]
pub struct Polarity {
    pub positive: f32,
    pub negative: f32,
}

impl Polarity {
    pub fn of(text: &str, tokens: &[Token], language: Language) -> Self {
        let words = (0..tokens.len()).filter_map(|at| rating(tokens, at, language));
        let emoji = text.matches(|found: char| !found.is_ascii());
        let typed = text.split_whitespace().filter(|word| word.is_ascii());
        let emoticons = emoji.chain(typed).filter_map(|mark| EMOTICONS.get(mark).copied());
        words.chain(emoticons).fold(Self::default(), |sums, rating| Self {
            positive: sums.positive + rating.max(0.0),
            negative: sums.negative - rating.min(0.0),
        })
    }
}

fn entries(table: &str) -> impl Iterator<Item = (&str, f32)> {
    table
        .lines()
        .filter_map(|line| line.split_once('\t'))
        .filter_map(|(word, rating)| Some((word, rating.parse().ok()?)))
}

/// The listed forms, then the roots of the words that `inflect`. The first entry of a word counts.
fn lexicon(inflect: &str, spelt_out: &str, language: Language) -> Lexicon {
    let forms = entries(inflect).chain(entries(spelt_out)).map(|(word, rating)| (word.to_owned(), rating));
    let roots = entries(inflect).filter_map(|(word, rating)| {
        Some((root(text::tokens(word, language).first()?, language)?.to_owned(), rating))
    });
    let mut lexicon = Lexicon::default();
    for (word, rating) in forms.chain(roots) {
        lexicon.entry(word).or_insert(rating);
    }
    lexicon
}

/// A Turkish term has lost its diacritics, and with them the difference of öldü (died) and oldu (became).
fn root(token: &Token, language: Language) -> Option<&str> {
    if language == Language::Turkish { Some(&token.lemma) } else { token.term.as_deref() }
}

fn rating(tokens: &[Token], at: usize, language: Language) -> Option<f32> {
    let lexicon = match language {
        Language::English => &ENGLISH,
        Language::Turkish => &TURKISH,
        _ => return None,
    };
    let (token, form) = (&tokens[at], text::lowercase(&tokens[at].text, language));
    let listed = lexicon.get(&form);
    let rating = listed.or_else(|| lexicon.get(root(token, language)?))?;
    let negated = if language == Language::Turkish {
        let next = tokens.get(at + 1).map(|next| text::lowercase(&next.text, language)).unwrap_or_default();
        TURKISH_NEGATIONS.iter().any(|negation| next.starts_with(negation))
            || listed.is_none() && form.strip_prefix(&token.lemma).is_some_and(is_negative_suffix)
    } else {
        if is_fall(token)
            && at > 0
            && self::rating(&tokens[at - 1..at], 0, language).is_some_and(|before| before < 0.0)
        {
            return None;
        }
        tokens[at.saturating_sub(REACH)..at].iter().any(is_english_negation)
            || tokens.get(at + 1).is_some_and(is_fall)
    };
    Some(if negated { rating * NEGATED } else { *rating })
}

fn is_fall(token: &Token) -> bool {
    token.term.as_deref().is_some_and(|term| ENGLISH_FALLS.contains(&term))
}

fn is_english_negation(token: &Token) -> bool {
    let word = token.text.to_lowercase();
    token.term.as_deref().is_some_and(|term| ENGLISH_TURNS.contains(&term))
        || ENGLISH_NEGATIONS.contains(&word.as_str())
        || word.ends_with("n't")
        || word.ends_with("n’t")
}

/// The negative of a verb before a tense (sev-medi, sev-miyor), or "without" after a noun (umut-suz).
fn is_negative_suffix(suffix: &str) -> bool {
    let negatives = ["med", "mad", "mez", "maz", "mem", "mam", "mey", "may", "miy", "muy", "siz", "suz"];
    let suffix = text::fold(suffix);
    negatives.iter().any(|negative| suffix.starts_with(negative))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn balance(text: &str, language: Language) -> f32 {
        let polarity = Polarity::of(text, &text::tokens(text, language), language);
        polarity.positive - polarity.negative
    }

    #[test]
    fn inflected_words_and_emoticons_are_rated() {
        assert_eq!(balance("Earthquakes", Language::English), -2.0);
        assert_eq!(balance("see you there :) 🎉", Language::Other), 4.0);
        assert_eq!(balance("ÖLDÜ", Language::Turkish), -2.0);
        assert_eq!(balance("oldu", Language::Turkish), 0.0);
    }

    #[test]
    fn a_negation_turns_and_weakens_a_word() {
        assert_eq!(balance("they weren't rescued", Language::English), -1.0);
        assert_eq!(balance("reduces cancer", Language::English), 1.0);
        assert_eq!(balance("cancer falls", Language::English), 1.0);
        assert_eq!(balance("hiç güzel değildi", Language::Turkish), -0.5);
    }
}
