//! Does an article that is close to a claim report the same event? Who, what and where must agree.

use rustc_hash::FxHashSet;
use serde::Serialize;
use utoipa::ToSchema;

use super::Claim;
use super::index::Document;
use super::statement::{Mention, mentions};
use super::weights::rarity;
use crate::learn::Odds;
use crate::matching::features::features;
use crate::text::{self, Term, translations};

/// Two names that start with this many of the same letters are forms of one: Portugal and Portuguese.
const SHARED_START: usize = 5;
/// As is a name that another starts with, if it has this many: Citi and Citigroup.
const SHORTEST_SHORT_FORM: usize = 3;
const MOST_INITIALS: usize = 4;

/// Between these rarities a name goes from one that any article leaves unsaid, such as US, to one that it would not.
const UNSAID_NAME: f32 = 5.0;
const TELLING_NAME: f32 = 8.0;

const WITH_A_NAME_REPLACED: f32 = 0.3;

features! {
    /// A share is of the claim's terms, by rarity.
    pub struct AgreementInputs {
        /// The cosine of their meanings or, without the encoder, the log-odds from their words.
        likeness: f32,
        /// The claim's names that the article lacks: their share, and how telling the rarest is.
        new_names: f32,
        rarest_new_name: f32,
        /// Those that it has only in passing, after its title and lead: their share, and whether the claim opens with one.
        passing_names: f32,
        passing_subject: f32,
        /// The claim has a new place or a telling new name, and lacks one of the title's.
        replaced_name: f32,
        /// The share of its other terms that the article lacks.
        new_words: f32,
        /// The share of the title that the claim has. Where that makes them close, the rest differs.
        title: f32,
    }
}

impl AgreementInputs {
    /// However alike the rest is, an article does not report on someone that it never names.
    pub fn chance(&self, odds: &Odds) -> f32 {
        let chance = odds.chance(Self::NAMES, &self.values());
        if self.replaced_name >= 1.0 { chance.min(WITH_A_NAME_REPLACED) } else { chance }
    }
}

/// How a claim differs from an article on a like event. Each is written as its text has it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, ToSchema)]
pub struct Differences {
    /// Who and where: the claim's names that the article lacks, or has only in passing.
    #[schema(example = json!(["Osprey Head"]))]
    pub names: Vec<String>,
    /// What: the claim's other words that the article lacks.
    pub words: Vec<String>,
    /// The names of the article's title, or else of its lead, that the claim lacks.
    #[schema(example = json!(["Kestrel Point"]))]
    pub instead: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Presence {
    Opening,
    Passing,
    Absent,
}

pub(super) struct Comparison<'a> {
    claim: &'a Claim,
    document: &'a Document,
    said: Vec<(Mention<'a>, Presence)>,
    title: Vec<Mention<'a>>,
    /// Where the article says whom it is about: the title or, if that names nobody, the lead.
    naming: Vec<Mention<'a>>,
}

impl<'a> Comparison<'a> {
    pub fn of(claim: &'a Claim, document: &'a Document) -> Self {
        let (mut title, lead) =
            (mentions(&document.title, document.language), mentions(&document.lead, document.language));
        let small = FxHashSet::from_iter(
            title.iter().chain(&lead).filter(|word| word.is_small()).map(|word| word.term),
        );
        let lead_names = FxHashSet::from_iter(lead.iter().filter(|word| word.is_name).map(|word| word.term));
        let is_named =
            |word: &Mention| !small.contains(&word.term) && (word.is_name || lead_names.contains(&word.term));
        title.iter_mut().for_each(|word| word.is_name = is_named(word));
        let opening = [&*title, &lead].concat();
        let place = |mut word: Mention<'a>| {
            word.is_name &= !small.contains(&word.term);
            let forms = forms(word.term, claim, document);
            let is_other_form = || word.is_name && is_form_of_a_name(&word, &opening);
            match () {
                () if opening.iter().any(|other| forms.contains(&other.term)) || is_other_form() => {
                    (word, Presence::Opening)
                }
                () if forms.iter().any(|&term| document.body.has(term)) => (word, Presence::Passing),
                () => (word, Presence::Absent),
            }
        };
        let said = mentions(&claim.text, claim.language).into_iter().map(place).collect();
        let naming = if title.iter().any(|word| word.is_name) { title.clone() } else { lead };
        Self { claim, document, said, title, naming }
    }

    pub fn inputs(&self, likeness: f32) -> AgreementInputs {
        let weight = |word: &Mention| rarity(word.term, self.claim.language, 0, 0, 0.0);
        let sum = |is_wanted: &dyn Fn(bool, Presence) -> bool| -> f32 {
            self.said
                .iter()
                .filter(|(word, presence)| is_wanted(word.is_name, *presence))
                .map(|(word, _)| weight(word))
                .sum()
        };
        let names_that_are = |wanted| {
            4.0 * sum(&|is_name, presence| is_name && presence == wanted) / (sum(&|_, _| true) + 0.1)
        };
        let mut names = self.said.iter().filter(|(word, _)| word.is_name);
        let new = names.clone().filter(|(_, presence)| *presence == Presence::Absent);
        let left_out = || self.naming.iter().filter(|word| self.is_name_left_out(word));
        let is_elsewhere = left_out().any(|word| word.is_place)
            && new.clone().any(|(word, _)| word.is_place && weight(word) > UNSAID_NAME);
        let rarest = new.map(|(word, _)| weight(word)).fold(0.0, f32::max);
        let rarest_new_name = ((rarest - UNSAID_NAME) / (TELLING_NAME - UNSAID_NAME)).clamp(0.0, 1.0);
        let of_title = |is_wanted: &dyn Fn(&&Mention) -> bool| -> f32 {
            self.title
                .iter()
                .filter(is_wanted)
                .map(|word| rarity(word.term, self.document.language, 0, 0, 0.0))
                .sum()
        };
        AgreementInputs {
            likeness,
            new_names: names_that_are(Presence::Absent),
            rarest_new_name,
            passing_names: names_that_are(Presence::Passing),
            passing_subject: f32::from(
                names.next().is_some_and(|(_, presence)| *presence == Presence::Passing),
            ),
            replaced_name: if is_elsewhere {
                1.0
            } else {
                rarest_new_name * f32::from(left_out().next().is_some())
            },
            new_words: 4.0 * sum(&|is_name, presence| !is_name && presence == Presence::Absent)
                / (sum(&|is_name, _| !is_name) + 2.0),
            title: 4.0 * of_title(&|word| self.is_said(word)) / (of_title(&|_| true) + 0.1),
        }
    }

    pub fn differences(&self) -> Differences {
        let said = |is_wanted: fn(bool, Presence) -> bool| {
            phrases(self.said.iter().map(|(word, presence)| (word, is_wanted(word.is_name, *presence))))
        };
        Differences {
            names: said(|is_name, presence| is_name && presence != Presence::Opening),
            words: said(|is_name, presence| !is_name && presence == Presence::Absent),
            instead: phrases(self.naming.iter().map(|word| (word, self.is_name_left_out(word)))),
        }
    }

    fn is_said(&self, of_title: &Mention) -> bool {
        self.said.iter().any(|(word, _)| forms(word.term, self.claim, self.document).contains(&of_title.term))
    }

    fn is_name_left_out(&self, of_title: &Mention) -> bool {
        let is_form = |(word, _): &(Mention, _)| {
            word.is_name && is_form_of_a_name(word, std::slice::from_ref(of_title))
        };
        of_title.is_name && !self.is_said(of_title) && !self.said.iter().any(is_form)
    }
}

/// What a claim's term may be in the article's language.
fn forms(term: Term, claim: &Claim, document: &Document) -> Vec<Term> {
    match claim.language == document.language {
        true => vec![term],
        false => translations(term, claim.language, document.language).collect(),
    }
}

/// Whether a name is another way to write some of these words: shorter, longer, joined or as initials.
fn is_form_of_a_name(name: &Mention, words: &[Mention]) -> bool {
    let folded = text::fold(name.written);
    let capitals = String::from_iter(name.written.chars().filter(|letter| letter.is_uppercase()));
    let is_like = |word: &Mention| {
        let other = text::fold(word.written);
        let shared = folded.chars().zip(other.chars()).take_while(|(own, other)| own == other).count();
        let is_whole = shared == folded.chars().count().min(other.chars().count());
        // VW is in Volkswagen.
        let mut letters = other.chars();
        let is_contraction = shared > 0
            && capitals == name.written
            && folded.chars().all(|own| letters.any(|other| own == other));
        // Austria is no form of Australia.
        !(word.is_small() || word.is_place && name.is_place)
            && (shared >= SHARED_START || is_whole && shared >= SHORTEST_SHORT_FORM || is_contraction)
    };
    let initials =
        |run: &[Mention]| String::from_iter(run.iter().filter_map(|word| word.written.chars().next()));
    let count = capitals.chars().count();
    words.iter().any(is_like)
        || (2..=MOST_INITIALS).contains(&count)
            && words.windows(count).any(|run| initials(run).to_uppercase() == capitals)
}

/// The chosen words, with those that stand side by side joined.
fn phrases<'a>(words: impl Iterator<Item = (&'a Mention<'a>, bool)>) -> Vec<String> {
    let (mut phrases, mut is_open) = (Vec::<String>::new(), false);
    for (word, is_chosen) in words {
        match phrases.last_mut().zip(word.joint).filter(|_| is_open && is_chosen) {
            Some((phrase, joint)) => phrase.extend([joint, word.written]),
            None if is_chosen => phrases.push(word.written.to_owned()),
            None => {}
        }
        is_open = is_chosen;
    }
    phrases
}
