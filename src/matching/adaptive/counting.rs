//! How sure a tweet of the stream must be to count.

use super::Seed;
use crate::corpus::Doc;
use crate::matching::model::{logit, sigmoid};

pub fn threshold(threshold: f32, hits: &[(Doc, f32)], seed: &Seed) -> f32 {
    let sure = hits.iter().filter(|hit| hit.1 > 0.95).count() + seed.linking.len();
    sigmoid(logit(threshold) + 3.0 / (1.0 + sure as f32 / 3.0)).max(threshold)
}
