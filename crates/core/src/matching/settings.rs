//! What a user chooses about a matcher.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumIter, EnumString};
use utoipa::ToSchema;

/// `adaptive` is the most accurate. The others are the paper's, for comparison and replication.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    ToSchema,
    Display,
    EnumString,
    EnumIter,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Method {
    #[default]
    Adaptive,
    Similarity,
    NaiveBayes,
    Svm,
    Adtree,
    Anomaly,
}

/// What a matcher learns from: the tweets that link the article, its own text, or both.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    ToSchema,
    Display,
    EnumString,
    EnumIter,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Training {
    Tweets,
    Article,
    #[default]
    Both,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub method: Method,
    pub training: Training,
    /// Replaces the one that the method would choose.
    pub threshold: Option<f32>,
}

impl Settings {
    /// A text that shares no term scores zero, and no threshold lets it in.
    pub(super) fn threshold_or(&self, default: f32) -> f32 {
        self.threshold.unwrap_or(default).clamp(f32::MIN_POSITIVE, 1.0)
    }
}
