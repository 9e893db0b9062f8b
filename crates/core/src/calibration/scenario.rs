//! The situations that an article can be in. The calibrator is fitted on all, so that it suits any server.

use strum::EnumIter;

use crate::text::Language;

#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumIter)]
pub enum Scenario {
    /// Among its set's tweets and the noise.
    Usual,
    /// Before any tweet has come.
    Cold,
    /// As `Usual`, with the stream besides.
    InStream,
    /// As `Usual`, but no tweet links it.
    Unlinked,
    /// As `Usual`, but some of its relevant tweets link it too.
    Linked,
    /// As `Unlinked`, with only the start of its body, as in a feed.
    Summary,
    /// As `Unlinked`, without its body.
    Title,
    /// Among its judged tweets alone.
    Topical,
    /// Among its relevant tweets alone.
    Focused,
    /// Among a tenth of the usual tweets.
    Thinned,
    /// A headline, in its week of the stream.
    Week,
    /// In a stream that is not about it.
    Silent,
}

impl Scenario {
    /// The share of a fit that a set has in this scenario.
    pub(super) fn weight(self) -> f32 {
        match self {
            Self::Week => 8.0,
            Self::Usual => 2.0,
            Self::InStream => 1.4,
            Self::Cold | Self::Silent => 1.0,
            Self::Unlinked | Self::Linked | Self::Topical => 0.4,
            Self::Summary | Self::Title => 0.35,
            Self::Focused | Self::Thinned => 0.3,
        }
    }

    /// What missing every relevant tweet costs, where accepting every irrelevant judged one costs 1.
    pub(super) fn miss_cost(self) -> f32 {
        match self {
            Self::Week => 1.0,
            // A count has a doubt of its own besides.
            Self::InStream => 1.6,
            _ => 1.2,
        }
    }

    /// What accepting one unrelated tweet costs, in the same unit.
    pub(super) fn false_match_cost(self, language: Language) -> f32 {
        match (self, language) {
            (Self::InStream, _) => 0.012,
            (Self::Silent, _) => 0.004,
            // Turkish terms are cut short, so more of them meet by chance.
            (_, Language::Turkish) => 0.025,
            _ => 0.015,
        }
    }
}
