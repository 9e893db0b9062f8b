//! Putting a post through the rounds.

use std::sync::{Arc, OnceLock};

use super::description::Post;
use super::meaning_inputs::ArticleVectors;
use super::meanings::{Meanings, Texts};
use super::vector::Vector;
use super::weights::{Question, Round, Weights};
use super::word_inputs::WordInputs;
use super::{Chances, SecondStage};
use crate::corpus::Doc;
use crate::matching::Matcher;

/// A post with a lower chance of being on the story, by its words, is not worth the encoder's time.
const WORTH_ENCODING: f32 = 0.01;

/// Most candidates of a stream have less chance than this, and are given none without the final round.
pub(super) const HOPELESS: f32 = 0.003;

/// What is left of `own` for a sibling's headline. Such posts are common on a real day, and too rare in the graded
/// sets for the networks to learn them.
const SIBLINGS_HEADLINE: f32 = 0.3;

/// What an article's second stage works with, besides what it has stored.
#[derive(Clone, Copy)]
pub struct Means<'a> {
    pub weights: &'a Weights,
    pub meanings: Option<&'a Meanings>,
    pub texts: Texts<'a>,
}

pub struct Judge<'a> {
    pub(super) first: &'a Matcher,
    pub(super) stage: &'a SecondStage,
    pub(super) means: Means<'a>,
    vectors: OnceLock<Option<ArticleVectors>>,
}

/// A post, with its inputs to a round.
#[derive(Clone)]
pub struct Reading {
    pub post: Post,
    pub vector: Option<Arc<Vector>>,
    words: WordInputs,
    pub round: Round,
    pub inputs: Vec<f32>,
}

impl<'a> Judge<'a> {
    /// A stage that was fitted on words alone goes on so, as it has no centres.
    pub fn new(first: &'a Matcher, stage: &'a SecondStage, means: Means<'a>) -> Self {
        let is_known = |meanings: &&Meanings| stage.encoder == Some(meanings.encoder);
        let meanings = means.meanings.filter(is_known).filter(|_| stage.encodes(stage.description.language));
        Self { first, stage, means: Means { meanings, ..means }, vectors: OnceLock::new() }
    }

    pub fn draft_by_words(&self, post: Post) -> Reading {
        let words = self.stage.description.word_inputs(self.first, &post);
        Reading { post, vector: None, words, round: Round::DraftByWords, inputs: words.values().to_vec() }
    }

    /// Takes a draft by words further, if there is a vector.
    pub(super) fn with_meaning(&self, mut draft: Reading, vector: Option<Arc<Vector>>) -> Reading {
        if let Some(vector) = vector
            && let Some(article) = self.article_vectors()
        {
            draft.inputs.extend(
                article.inputs(&self.stage.description, &self.stage.mean, &draft.post, &vector).values(),
            );
            (draft.vector, draft.round) = (Some(vector), Round::DraftByMeaning);
        }
        draft
    }

    /// Of stored posts, with their meaning where that is worth it.
    pub fn drafts<'d>(&self, posts: impl IntoIterator<Item = (Doc<'d>, Post)>) -> Vec<Reading> {
        let (docs, drafts): (Vec<_>, Vec<_>) =
            posts.into_iter().map(|(doc, post)| (doc, self.draft_by_words(post))).unzip();
        let vectors = self.vectors(&docs, &drafts);
        drafts.into_iter().zip(vectors).map(|(draft, vector)| self.with_meaning(draft, vector)).collect()
    }

    /// For the posts whose drafts by words are worth it.
    pub(super) fn vectors(&self, docs: &[Doc], drafts: &[Reading]) -> Vec<Option<Arc<Vector>>> {
        let mut vectors = vec![None; docs.len()];
        let Some(meanings) = self.means.meanings else { return vectors };
        let worthy =
            Vec::from_iter((0..docs.len()).filter(|&at| {
                self.stage.encodes(docs[at].language()) && self.is_worth_encoding(&drafts[at])
            }));
        let found = meanings.of_posts(&Vec::from_iter(worthy.iter().map(|&at| docs[at])), self.means.texts);
        worthy.into_iter().zip(found).for_each(|(at, vector)| vectors[at] = vector);
        vectors
    }

    /// Takes a draft to its final round.
    pub fn finish(&self, mut reading: Reading) -> Reading {
        let (stage, draft) = (self.stage, self.chances(&reading, Question::Story));
        reading.inputs.extend(
            stage.neighbours.inputs(&stage.description, &reading.post, &reading.words, draft).values(),
        );
        reading.round = Round::FinalByWords;
        if let Some(vector) = &reading.vector
            && let Some(article) = self.article_vectors()
        {
            reading.inputs.extend(stage.centres.inputs(article, vector, draft).values());
            reading.round = Round::FinalByMeaning;
        }
        reading
    }

    /// Puts stored posts through both rounds.
    pub fn read<'d>(&self, posts: impl IntoIterator<Item = (Doc<'d>, Post)>) -> Vec<Reading> {
        self.drafts(posts).into_iter().map(|draft| self.finish(draft)).collect()
    }

    pub(super) fn article_vectors(&self) -> Option<&ArticleVectors> {
        self.vectors
            .get_or_init(|| {
                ArticleVectors::of(&self.stage.description, self.means.meanings?, |language| {
                    self.stage.encodes(language)
                })
            })
            .as_ref()
    }

    pub(super) fn is_worth_encoding(&self, draft: &Reading) -> bool {
        self.means.meanings.is_some()
            && self.means.weights.chance(draft.round, Question::Story, &draft.inputs) >= WORTH_ENCODING
    }

    /// Of being on the story.
    pub(super) fn chance_by_words(&self, post: &Post) -> f32 {
        let inputs = self.stage.description.word_inputs(self.first, post).values();
        self.means.weights.chance(Round::DraftByWords, Question::Story, &inputs)
    }

    pub(super) fn is_hopeless(&self, post: &Post) -> bool {
        self.chance_by_words(post) < HOPELESS
    }

    pub(super) fn chances(&self, reading: &Reading, question: Question) -> Chances {
        let chances = self.means.weights.chances(reading.round, question, &reading.inputs);
        let is_taken =
            !reading.round.is_draft() && self.stage.description.is_siblings_headline(&reading.post);
        Chances { own: if is_taken { SIBLINGS_HEADLINE * chances.own } else { chances.own }, ..chances }
    }

    /// The last word on a final reading, with what labels have taught.
    pub fn verdict(&self, reading: &Reading, question: Question) -> Chances {
        self.corrected(&reading.post, self.chances(reading, question))
    }

    pub(super) fn corrected(&self, post: &Post, chances: Chances) -> Chances {
        self.stage.correction.as_ref().map_or(chances, |correction| correction.apply(post, chances))
    }
}
