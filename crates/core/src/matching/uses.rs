//! Where and how an article writes each of its terms.

use rustc_hash::FxHashMap;

use crate::text::{self, Language, Term};

/// The lead is this many terms from the start of the body.
const LEAD_TERMS: u32 = 40;

/// Where more of the words than this have a capital, as in Title Case, a capital marks no name.
const MOST_NAMES: f32 = 0.8;

/// German gives every noun a capital, so a word that is commoner than this is taken for one.
const GERMAN_NOUN: f32 = 1.5e-5;

/// Of verbs and adverbs, in English and then Turkish. Tweets put an event in other verbs, but keep its nouns.
const VERB_ENDINGS: [&str; 22] = [
    "ed", "ing", "ly", "dı", "di", "du", "dü", "tı", "ti", "tu", "tü", "yor", "cak", "cek", "ığı", "iği",
    "uğu", "üğü", "cağı", "ceği", "mış", "miş",
];

#[derive(Debug, Clone, Copy, Default)]
pub struct Uses {
    pub in_title: bool,
    pub in_lead: bool,
    pub in_body: u32,
    pub in_linking: u32,
    /// How many terms of the article come before its first use.
    pub place: Option<u32>,
    /// With a capital in mid-sentence.
    pub as_name: u32,
    /// Without one.
    pub as_word: u32,
    pub as_verb: u32,
}

pub fn of_article(title: &str, body: &str, language: Language) -> FxHashMap<Term, Uses> {
    let mut all = FxHashMap::<Term, Uses>::with_capacity_and_hasher(48, Default::default());
    let (mut words, mut place) = (Vec::with_capacity(32), 0);
    for (text, is_title) in [(title, true), (body, false)] {
        text::for_each_term(text, language, |term, span| {
            words.push((term, &text[span.clone()], text::opens_sentence(&text[..span.start])));
        });
        let small = words.iter().filter(|(_, word, _)| word.starts_with(char::is_lowercase)).count();
        let capitals_tell = small as f32 >= (1.0 - MOST_NAMES) * words.len() as f32;
        for (at, (term, word, is_first)) in (0..).zip(words.drain(..)) {
            let uses = all.entry(term).or_default();
            uses.in_title |= is_title;
            uses.in_lead |= !is_title && at < LEAD_TERMS;
            uses.in_body += u32::from(!is_title);
            uses.place.get_or_insert(place);
            place += 1;
            let is_noun = language == Language::German && text::frequency(term, language) > GERMAN_NOUN;
            let is_name = capitals_tell && !is_first && !is_noun && word.starts_with(char::is_uppercase);
            uses.as_name += u32::from(is_name);
            uses.as_word += u32::from(is_noun || word.starts_with(char::is_lowercase));
            uses.as_verb += u32::from(
                !is_name
                    && language.has_own_rules()
                    && VERB_ENDINGS.iter().any(|ending| word.ends_with(ending)),
            );
        }
    }
    all
}
