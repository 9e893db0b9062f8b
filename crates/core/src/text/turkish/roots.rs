//! The roots, and the shapes that each takes before a suffix. `scripts/turkish_roots.py` makes the list.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::sounds::{Context, is_vowel, plain};
use super::suffixes::State;
use crate::text::Term;
use crate::text::lexicon::Rarity;

/// What the dictionary's forms don't show: pronouns, and the few stems that change their vowel or take a y.
const IRREGULAR: [(&str, &str, State); 17] = [
    ("ben", "bana", State::End),
    ("ben", "benim", State::Located),
    ("sen", "sana", State::End),
    ("biz", "bizim", State::Located),
    ("o", "o", State::ThirdPerson),
    ("o", "onlar", State::Numbered),
    ("o", "onunla", State::End),
    ("bu", "bu", State::ThirdPerson),
    ("bu", "bunlar", State::Numbered),
    ("bu", "bununla", State::End),
    ("şu", "şu", State::ThirdPerson),
    ("şu", "şunlar", State::Numbered),
    ("kendi", "kendi", State::ThirdPerson),
    ("su", "suy", State::Numbered),
    ("ne", "ney", State::Numbered),
    ("de", "diy", State::Verb),
    ("ye", "yiy", State::Verb),
];
const IRREGULAR_RARITY: Rarity = 330;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fit {
    Anywhere,
    /// `kitab`, `ağz`, `hakk`.
    BeforeVowel,
    /// The dictionary form of a root that has another before vowels.
    BeforeConsonant,
    Name,
}

pub struct Stem {
    pub root: &'static str,
    pub spelling: &'static str,
    pub rarity: Rarity,
    pub fit: Fit,
    pub state: State,
    pub context: Context,
}

/// By the hash of their spelling in plain letters.
static STEMS: LazyLock<FxHashMap<Term, Vec<Stem>>> = LazyLock::new(|| {
    let mut stems = FxHashMap::<Term, Vec<Stem>>::with_capacity_and_hasher(50_000, Default::default());
    let mut key = String::new();
    let mut add = |stem: Stem| {
        key.clear();
        key.extend(stem.spelling.chars().map(plain));
        stems.entry(Term::of(&key)).or_insert_with(|| Vec::with_capacity(1)).push(stem);
    };
    include_str!("../../../assets/text/roots-tr.txt").lines().flat_map(shapes).for_each(&mut add);
    for (root, spelling, state) in IRREGULAR {
        let context = Context::after(spelling, false);
        add(Stem { root, spelling, rarity: IRREGULAR_RARITY, fit: Fit::Anywhere, state, context });
    }
    stems
});

fn shapes(line: &'static str) -> impl Iterator<Item = Stem> {
    let mut fields = line.split(' ');
    let [root, kind, rarity, harmony, bound] =
        std::array::from_fn(|_| fields.next().expect("five fields a line"));
    let rarity = rarity.parse().expect("a rarity is a number");
    let state = if kind == "verb" { State::Verb } else { State::Noun };
    let context = Context::after(root, harmony == "front");
    let fit = match kind {
        "name" => Fit::Name,
        _ if bound != root => Fit::BeforeConsonant,
        _ => Fit::Anywhere,
    };
    let whole = Stem { root, spelling: root, rarity, fit, state, context };
    let changed = match root.strip_suffix(is_vowel) {
        Some(spelling) if state == State::Verb => {
            Some(Stem { spelling, state: State::Clipped, context: Context::after(spelling, false), ..whole })
        }
        _ => (bound != root).then(|| Stem {
            spelling: bound,
            fit: Fit::BeforeVowel,
            context: context.ending_as(bound),
            ..whole
        }),
    };
    std::iter::once(whole).chain(changed)
}

pub fn stems(plain_spelling: &str) -> &'static [Stem] {
    STEMS.get(&Term::of(plain_spelling)).map_or(&[], Vec::as_slice)
}
