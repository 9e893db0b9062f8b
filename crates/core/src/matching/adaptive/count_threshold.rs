//! How sure a tweet of the stream must be to count.
//!
//! A text that someone sends to be scored has a fair chance of being relevant; a tweet in a stream has almost
//! none. So the threshold is raised by a doubt, in log-odds, that grows with the chances for a false match.

use super::{FeedbackSet, Seed};
use crate::matching::model::{logit, sigmoid};

/// With no feedback set, the doubt follows the logarithm of the pool: about 2 for 1,000 tweets, and 3.5 for 100,000.
const DOUBT_WITHOUT_FEEDBACK: f32 = 0.3;

/// A story that is a smaller share of its pool than this is doubted, by the logarithm of the shortfall.
const SAFE_SHARE: f32 = 0.001;
const DOUBT_OF_RARITY: f32 = 0.4;

/// So is a feedback set that repeats less of the article than this, in a pool large enough to hold one by chance.
const SAFE_COVERAGE: f32 = 0.7;
const DOUBT_OF_COVERAGE: f32 = 20.0;
const LARGE_POOL: f32 = 10_000.0;

pub fn of(threshold: f32, seed: &Seed, feedback: Option<&FeedbackSet>) -> f32 {
    let pool = seed.pool_size;
    let doubt = feedback.map_or(DOUBT_WITHOUT_FEEDBACK * (pool + 30.0).ln(), |feedback| {
        let rarity = (SAFE_SHARE * pool / feedback.size()).ln().max(0.0);
        let uncovered = (SAFE_COVERAGE - feedback.coverage).max(0.0) * pool / (pool + LARGE_POOL);
        DOUBT_OF_RARITY * rarity + DOUBT_OF_COVERAGE * uncovered
    });
    sigmoid(logit(threshold) + doubt).max(threshold)
}
