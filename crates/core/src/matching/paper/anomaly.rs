//! Anomaly detection (section 4.4): each feature is a Gaussian over the examples, and a likely text is relevant.
//!
//! The paper multiplies the densities of all features, which makes the emptiest text the likeliest. This takes
//! the mean log-density of the text's own terms, unseen ones included, scaled so that 0 is a text of unseen
//! terms and 1 a text of the commonest.

use super::Examples;
use crate::matching::model::{Model, Rule};
use crate::matching::profile::Profile;

/// Added to each variance, without which an unseen term would be infinitely unlikely.
const VARIANCE_FLOOR: f32 = 0.25;

pub fn anomaly(examples: &Examples) -> Model {
    let log_density_at_one = |count: f32| {
        let mean = count / examples.rows.len() as f32;
        let variance = mean * (1.0 - mean) + VARIANCE_FLOOR;
        -(1.0 - mean).powi(2) / (2.0 * variance) - variance.ln() / 2.0
    };
    let over_unseen = |count| log_density_at_one(count) - log_density_at_one(0.0);
    let highest = examples.weigh(over_unseen).map(|(_, weight)| weight).fold(f32::EPSILON, f32::max);
    Model { profile: Profile::new(examples.weigh(|count| over_unseen(count) / highest)), rule: Rule::Mean }
}
