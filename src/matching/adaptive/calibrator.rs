//! The fitted part of `adaptive`, which `newsecho calibrate` writes.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::{Network, Table};
use crate::matching::model::{Model, Rule};
use crate::matching::profile::Profile;

const BUILT_IN: &str = include_str!("../../../assets/matching/calibrator.json");

pub const CALIBRATOR_CHECKSUM: u32 = {
    let (mut sum, mut rest) = (0_u32, BUILT_IN.as_bytes());
    while let [byte, tail @ ..] = rest {
        (sum, rest) = (sum.wrapping_mul(31).wrapping_add(*byte as u32), tail);
    }
    sum
};

/// A lighter term could tip hardly any text, and would cost every search a look-up.
const LEAST_WEIGHT: f32 = 0.05;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Calibrator {
    /// Weighs the seed.
    pub first: Pass,
    /// Weighs the seed and the crowd's words, once the first pass has found a crowd.
    pub second: Pass,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Pass {
    pub network: Network,
    pub curve: Curve,
    /// What each feature of a table's summary adds to the curve's bias, and to its length cost.
    pub tilts: Vec<[f32; 2]>,
}

/// The log-odds of a text. They follow the root of its weight, since a story's words come together and
/// each says less than it would alone. A longer text meets more words by chance, so it needs more.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Curve {
    pub bias: f32,
    /// Not negative.
    pub length_cost: f32,
}

impl Calibrator {
    pub fn built_in() -> &'static Self {
        static PARSED: LazyLock<Calibrator> =
            LazyLock::new(|| serde_json::from_str(BUILT_IN).expect("`newsecho calibrate` wrote the file"));
        &PARSED
    }
}

impl Pass {
    /// The curve of one article, from its table's summary.
    pub fn curve_for(&self, summary: &[f32]) -> Curve {
        let tilt =
            |side: usize| self.tilts.iter().zip(summary).map(|(tilt, value)| tilt[side] * value).sum::<f32>();
        Curve { bias: self.curve.bias + tilt(0), length_cost: (self.curve.length_cost + tilt(1)).max(0.0) }
    }

    pub fn model(&self, table: &Table) -> Model {
        let weights =
            table.rows().zip(&table.handicaps).map(|(row, handicap)| self.network.weigh(row) - handicap);
        let weights = table.terms.iter().copied().zip(weights);
        Model {
            profile: Profile::new(weights.filter(|&(_, weight)| weight.abs() >= LEAST_WEIGHT)),
            rule: Rule::Calibrated(self.curve_for(&table.summary())),
        }
    }
}

impl Curve {
    /// Only sets the unit of the weights.
    const GAIN: f32 = 4.0;

    #[inline]
    pub fn log_odds(self, sum: f32, length: usize) -> f32 {
        self.log_odds_at(sum, Self::excess(length))
    }

    #[inline]
    pub fn log_odds_at(self, sum: f32, excess_length: f32) -> f32 {
        Self::GAIN * sum.sqrt() + self.bias - self.length_cost * excess_length
    }

    /// The inverse of `log_odds`.
    pub fn least_sum(self, log_odds: f32, length: usize) -> f32 {
        ((log_odds - self.bias + self.length_cost * Self::excess(length)).max(0.0) / Self::GAIN).powi(2)
    }

    /// How fast `log_odds` rises with the sum.
    pub fn slope(sum: f32) -> f32 {
        Self::GAIN / 2.0 / sum.sqrt()
    }

    /// Zero for a typical tweet, of nine terms.
    #[inline]
    pub fn excess(length: usize) -> f32 {
        ((length as f32 + 2.0) / 11.0).ln()
    }
}
