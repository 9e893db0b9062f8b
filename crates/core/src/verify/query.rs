//! A claim, how it is searched for, and what a search finds.

use super::Differences;
use super::weights::TermVector;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::learn::encoder::{Embedding, EncoderError, Encoders};
use crate::text::{self, Language};

#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    ToSchema,
    strum::Display,
    strum::VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[schema(as = VerifyMode)]
pub enum Mode {
    /// BM25 and the sentence encoder together.
    #[default]
    Hybrid,
    /// The paper's first run: the claim's RAKE keywords are looked for in headlines.
    Keywords,
    /// Its second run: the words of the claim's hashtags.
    Hashtags,
    /// Its third run: both.
    Both,
}

/// A claim is a sentence or a post. This bounds the time that a longer text takes.
const MAX_CLAIM_BYTES: usize = 10_000;

pub struct Claim {
    pub(super) text: String,
    pub(super) language: Language,
    pub(super) words: TermVector,
    pub(super) embedding: Option<Embedding>,
    /// The keys of the articles whose addresses it holds.
    pub links: Vec<i64>,
}

impl Claim {
    pub fn new(text: &str, language: Language, embedding: Option<Embedding>) -> Self {
        let text = &text[..text.floor_char_boundary(MAX_CLAIM_BYTES)];
        Self {
            text: text.to_owned(),
            language,
            words: TermVector::new(text::terms(text, language), language),
            embedding,
            links: Vec::new(),
        }
    }

    /// As far as it is read.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Reads many claims, with the encoder if there is one.
    pub fn all(texts: &[(&str, Language)], encoder: Option<&Encoders>) -> Result<Vec<Self>, EncoderError> {
        Encoders::read_all(encoder, texts, Self::new)
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Search {
    pub mode: Mode,
    pub limit: usize,
    /// The least score of an article that covers a claim.
    pub threshold: f32,
    /// In the paper's modes, the least share of a headline that the keywords must match.
    pub headline_threshold: f32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = ClaimVerdict)]
pub enum Verdict {
    /// The article reports this event.
    Covered,
    /// It reports a like event, with another who, what or where. Only `hybrid` tells.
    NearMiss,
    NotCovered,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Hit {
    pub key: i64,
    /// From zero to one.
    pub score: f32,
    pub verdict: Verdict,
    /// Of a near miss.
    pub differs: Option<Differences>,
    pub used_encoder: bool,
}

impl Hit {
    pub fn covers(&self) -> bool {
        self.verdict == Verdict::Covered
    }
}

/// An article that a mode has scored. `closeness` orders those whose scores are equal.
pub(super) struct Scored {
    pub key: i64,
    pub score: f32,
    pub closeness: f32,
    /// Where it is still open whether it reports the claim's own event, an input to that.
    pub likeness: Option<f32>,
    pub used_encoder: bool,
}

impl Scored {
    /// The claim is the article's headline, or holds its address.
    pub fn certain(key: i64, used_encoder: bool) -> Self {
        Self { key, score: 1.0, closeness: f32::INFINITY, likeness: None, used_encoder }
    }
}
