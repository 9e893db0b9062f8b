//! From the weight that a text collects to its log-odds, for the method `adaptive`.

use serde::{Deserialize, Serialize};

/// The log-odds of a text. They follow the root of its weight, since a story's words come together and
/// each says less than it would alone. A longer text meets more words by chance, so it needs more.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Curve {
    pub bias: f32,
    /// Not negative.
    pub length_cost: f32,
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
