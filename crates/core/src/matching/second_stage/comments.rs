//! Judging a comment, which was written under the article and so need not name its subject.
//!
//! A post must show that it is on the story. A comment is taken to be, unless it shows that it is on something else.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::description::RawPost;
use super::glossary::Place;
use super::judge::Judge;
use super::meanings::Meanings;
use super::vector::{Sum, Vector};
use super::{Chances, Text, log_odds};
use crate::corpus::Doc;
use crate::learn::Odds;
use crate::learn::encoder::is_multilingual;
use crate::links;
use crate::matching::features::features;
use crate::matching::judgement::distinct_terms;
use crate::matching::model::sigmoid;
use crate::matching::stored_weights::checksum;
use crate::text::Language;

const BUILT_IN: &str = include_str!("../../../assets/matching/comments.json");

pub const CHECKSUM: u32 = checksum(BUILT_IN);

/// Counting is stricter than scoring, by these log-odds. A reply may also be meant for the poster alone.
const DOUBT_OF_A_REPLY: f32 = 0.8;

/// Room for "read the full story here".
const MOST_ADDED_TERMS: usize = 4;

features! {
    pub struct CommentWords {
        /// The weight of its terms that the article has: all of them, the heaviest, and those of the title.
        shared: f32,
        heaviest_shared: f32,
        in_title: f32,
        /// The rarity of its other terms.
        unshared: f32,
        length: f32,
    }
}

features! {
    pub struct CommentMeaning {
        /// Once what all reactions share is taken out of both.
        like_article: f32,
        like_reaction: f32,
        like_spam: f32,
    }
}

/// Written by `newsecho models comments`.
#[derive(Default, Serialize, Deserialize)]
pub struct CommentWeights {
    pub by_words: Odds,
    pub by_meaning: Odds,
    /// The centres of remarks that would fit under any article, and of advertisements.
    reaction: Vector,
    spam: Vector,
}

/// A comment's inputs: those of its words, and then those of its meaning if it has a vector.
#[derive(Clone)]
pub struct CommentReading(pub Vec<f32>);

impl CommentWeights {
    pub fn built_in() -> &'static Self {
        static PARSED: LazyLock<CommentWeights> =
            LazyLock::new(|| serde_json::from_str(BUILT_IN).expect("the committed weights open"));
        &PARSED
    }

    /// With the centres of these English texts, and no odds yet.
    pub fn around(meanings: &Meanings, reactions: &[&str], spam: &[&str]) -> Self {
        let centre = |texts: &[&str]| {
            let vectors =
                meanings.of_texts(&Vec::from_iter(texts.iter().map(|&text| (text, Language::English))));
            Sum::of(vectors.iter().flatten().map(|vector| (&**vector, 1.0))).direction
        };
        Self { reaction: centre(reactions), spam: centre(spam), ..Self::default() }
    }

    /// Each example has its answer and its weight.
    pub fn fit<'a>(&mut self, examples: impl Iterator<Item = (&'a CommentReading, bool, f32)> + Clone) {
        let fit = |names: &[&str]| {
            let whole = examples.clone().filter(|(reading, ..)| reading.0.len() >= names.len());
            Odds::fit(
                names,
                whole.map(|(reading, answer, weight)| (reading.0[..names.len()].to_vec(), answer, weight)),
            )
        };
        (self.by_words, self.by_meaning) = (fit(CommentWords::NAMES), fit(&all_names()));
    }

    pub fn chance(&self, CommentReading(inputs): &CommentReading) -> f32 {
        match inputs.len() > CommentWords::NAMES.len() {
            true => self.by_meaning.chance(&all_names(), inputs),
            false => self.by_words.chance(CommentWords::NAMES, inputs),
        }
    }
}

impl CommentReading {
    pub fn without_meaning(&self) -> Self {
        Self(self.0[..CommentWords::NAMES.len()].to_vec())
    }
}

fn all_names() -> Vec<&'static str> {
    [CommentWords::NAMES, CommentMeaning::NAMES].concat()
}

impl Judge<'_> {
    /// A comment on the article is on its own news, so both chances are the same.
    pub fn score_comments(&self, texts: &[Text]) -> Vec<Chances> {
        let (weights, description) = (CommentWeights::built_in(), &self.stage.description);
        let chances = |(text, reading): (&Text, CommentReading)| {
            let terms = distinct_terms(text.text, text.language);
            let says_nothing = terms.is_empty()
                && (text.text.trim().is_empty() || links::in_text(text.text).next().is_some());
            Chances::both(if says_nothing || !description.can_judge(&terms) {
                0.0
            } else {
                weights.chance(&reading)
            })
        };
        texts.iter().zip(self.read_comments(weights, texts)).map(chances).collect()
    }

    pub fn read_comments(&self, weights: &CommentWeights, texts: &[Text]) -> Vec<CommentReading> {
        let is_multilingual = is_multilingual(texts.iter().map(|text| (text.language, 1)));
        let encoded = |text: &Text| {
            if self.may_encode(text, is_multilingual) { text.language } else { Language::Other }
        };
        let to_encode = Vec::from_iter(texts.iter().map(|text| (text.text, encoded(text))));
        let mut vectors = self.means.meanings.into_iter().flat_map(|meanings| meanings.of_texts(&to_encode));
        let read = |text: &Text| {
            let raw = RawPost {
                terms: &distinct_terms(text.text, text.language),
                language: text.language,
                time: None,
            };
            self.read_comment(weights, raw, vectors.next().flatten().as_deref())
        };
        texts.iter().map(read).collect()
    }

    /// Of stored replies to posts that link the article.
    pub(super) fn replies_as_comments(&self, docs: &[Doc]) -> Vec<Chances> {
        let (weights, description) = (CommentWeights::built_in(), &self.stage.description);
        let encoded = Vec::from_iter(docs.iter().copied().filter(|doc| self.stage.encodes(doc.language())));
        let mut vectors = self
            .means
            .meanings
            .into_iter()
            .flat_map(|meanings| meanings.of_posts(&encoded, self.means.texts));
        let chances = |&doc: &Doc| {
            let vector = self.stage.encodes(doc.language()).then(|| vectors.next().flatten()).flatten();
            let chance = weights.chance(&self.read_comment(weights, description.raw(doc), vector.as_deref()));
            let chance = if description.can_judge(doc.terms()) {
                sigmoid(log_odds(chance) - DOUBT_OF_A_REPLY)
            } else {
                0.0
            };
            self.corrected(&description.post(self.first, description.raw(doc)), Chances::both(chance))
        };
        docs.iter().map(chances).collect()
    }

    /// Whether a text says the headline and next to nothing else.
    pub fn only_repeats_headline(&self, text: &Text) -> bool {
        let (summary, terms) = (&self.stage.description.summary, distinct_terms(text.text, text.language));
        summary.is_title_repeated_in(&terms)
            && terms.iter().filter(|&&term| !summary.has(term)).count() <= MOST_ADDED_TERMS
    }

    fn read_comment(
        &self,
        weights: &CommentWeights,
        raw: RawPost,
        vector: Option<&Vector>,
    ) -> CommentReading {
        let description = &self.stage.description;
        let (post, mut words) = (description.post(self.first, raw), CommentWords::default());
        for (&term, rarity) in post.terms.iter().zip(&post.rarities) {
            let Some(entry) = description.glossary.get(term) else {
                words.unshared += rarity;
                continue;
            };
            let in_title = f32::from(entry.place == Place::Title) * entry.rarity;
            words.shared += entry.weight() + in_title;
            words.heaviest_shared = words.heaviest_shared.max(entry.weight() + in_title);
            words.in_title += in_title;
        }
        words.length = post.terms.len() as f32;
        let meaning = vector.and_then(|vector| {
            let article = self.article_vectors()?.whole();
            Some(CommentMeaning {
                like_article: 5.0
                    * vector.without(&weights.reaction).cosine(&article.without(&weights.reaction)),
                like_reaction: 5.0 * vector.cosine(&weights.reaction),
                like_spam: 5.0 * vector.cosine(&weights.spam),
            })
        });
        let inputs = words.values().map(f32::ln_1p).into_iter();
        CommentReading(inputs.chain(meaning.iter().flat_map(CommentMeaning::values)).collect())
    }
}
