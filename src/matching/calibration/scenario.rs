//! The situations that an article can be in. The calibrator is fitted on all, so that it suits any server.

use strum::EnumIter;

use crate::matching::knob;

#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumIter)]
pub enum Scenario {
    /// Among its set's tweets and the noise.
    Usual,
    /// Before any tweet has come.
    Cold,
    /// As `Usual`, with the stream besides.
    Crowded,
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
            Self::Week => knob!("WEEK", 3.0),
            Self::Usual | Self::Silent => 1.0,
            Self::Cold | Self::Crowded => 0.7,
            Self::Unlinked | Self::Linked | Self::Summary | Self::Topical => 0.4,
            Self::Title | Self::Focused | Self::Thinned => 0.3,
        }
    }

    /// What accepting one unrelated tweet costs, where missing every relevant one costs 1.
    pub(super) fn false_match_cost(self) -> f32 {
        match self {
            Self::Crowded => knob!("BIG", 0.012),
            Self::Silent => knob!("SILENT", 0.004),
            _ => knob!("NOISE", 0.015),
        }
    }
}
