//! The fitted part of the second stage, and the file of its weights, which `newsecho calibrate` writes.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::Chances;
use super::centres::CentreInputs;
use super::meaning_inputs::MeaningInputs;
use super::neighbours::NeighbourInputs;
use super::word_inputs::WordInputs;
use crate::learn::encoder::EncoderId;
use crate::matching::model::sigmoid;
use crate::matching::network::{Network, Units, mean_output};
use crate::matching::stored_weights::{UnfitWeights, by_names, checksum, line_by_line};

const BUILT_IN: &str = include_str!("../../../assets/matching/second_stage.json");

pub const CHECKSUM: u32 = checksum(BUILT_IN);

/// A post with a vector goes through the rounds that know its meaning, and any other through those that do not.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Round {
    DraftByWords,
    DraftByMeaning,
    FinalByWords,
    FinalByMeaning,
}

impl Round {
    /// Each needs only those before it.
    pub const ALL: [Self; 4] =
        [Self::DraftByWords, Self::DraftByMeaning, Self::FinalByWords, Self::FinalByMeaning];

    pub fn inputs(self) -> Vec<&'static str> {
        match self {
            Self::DraftByWords => WordInputs::NAMES.into(),
            Self::DraftByMeaning => [WordInputs::NAMES, MeaningInputs::NAMES].concat(),
            Self::FinalByWords => [WordInputs::NAMES, NeighbourInputs::NAMES].concat(),
            Self::FinalByMeaning => {
                [WordInputs::NAMES, MeaningInputs::NAMES, NeighbourInputs::NAMES, CentreInputs::NAMES]
                    .concat()
            }
        }
    }

    /// Where the inputs for a question begin. The final rounds know a post of the stream only by its draft and its
    /// neighbours: with more, they learn the few graded articles by heart.
    pub fn first_input(self, question: Question) -> usize {
        match (self, question) {
            (Self::DraftByWords | Self::DraftByMeaning, _) | (_, Question::Score) => 0,
            (Self::FinalByWords, _) => WordInputs::NAMES.len(),
            (Self::FinalByMeaning, _) => WordInputs::NAMES.len() + MeaningInputs::NAMES.len(),
        }
    }

    pub fn is_draft(self) -> bool {
        self < Self::FinalByWords
    }

    pub fn knows_meaning(self) -> bool {
        matches!(self, Self::DraftByMeaning | Self::FinalByMeaning)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Question {
    /// Is this post of the stream on the article's story?
    Story,
    /// If it is, is it on the article's own news?
    Own,
    /// Is this text, which someone sent to be scored, on the story?
    Score,
}

impl Question {
    pub const ALL: [Self; 3] = [Self::Story, Self::Own, Self::Score];
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Weights {
    /// The one whose vectors the last round was fitted on.
    pub encoder: Option<EncoderId>,
    /// Several for each, from different random starts. Their mean is steadier than any one.
    pub networks: BTreeMap<(Round, Question), Vec<Network>>,
}

#[derive(Serialize, Deserialize)]
struct StoredWeights {
    encoder: Option<EncoderId>,
    networks: Vec<StoredNetwork>,
}

#[derive(Serialize, Deserialize)]
struct StoredNetwork {
    round: Round,
    question: Question,
    output: Units,
    inputs: BTreeMap<String, Units>,
}

impl Weights {
    pub fn built_in() -> &'static Self {
        static PARSED: LazyLock<Weights> = LazyLock::new(|| {
            Weights::from_json(BUILT_IN)
                .unwrap_or_else(|error| panic!("the second stage is outdated: {error}"))
        });
        &PARSED
    }

    /// Refuses weights whose names are not exactly those of the inputs.
    pub fn from_json(json: &str) -> Result<Self, UnfitWeights> {
        let StoredWeights { encoder, networks } = serde_json::from_str(json)?;
        let mut weights = Self { encoder, networks: BTreeMap::new() };
        for StoredNetwork { round, question, output, inputs } in networks {
            let layers =
                [vec![output], by_names(inputs, &round.inputs()[round.first_input(question)..])?].concat();
            weights.networks.entry((round, question)).or_default().push(Network { layers });
        }
        Ok(weights)
    }

    pub fn to_json(&self) -> serde_json::Result<String> {
        let mut networks = Vec::new();
        for (&(round, question), several) in &self.networks {
            for Network { layers } in several {
                let names = round.inputs().into_iter().skip(round.first_input(question)).map(String::from);
                let inputs = names.zip(layers[1..].iter().copied()).collect();
                networks.push(StoredNetwork { round, question, output: layers[0], inputs });
            }
        }
        line_by_line(&StoredWeights { encoder: self.encoder, networks })
    }

    pub fn chance(&self, round: Round, question: Question, inputs: &[f32]) -> f32 {
        let (networks, inputs) = (&self.networks[&(round, question)], &inputs[round.first_input(question)..]);
        sigmoid(mean_output(networks, inputs))
    }

    /// `question` is `Story` or `Score`.
    pub fn chances(&self, round: Round, question: Question, inputs: &[f32]) -> Chances {
        let story = self.chance(round, question, inputs);
        Chances { story, own: story * self.chance(round, Question::Own, inputs) }
    }
}
