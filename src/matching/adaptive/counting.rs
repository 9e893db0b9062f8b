//! How sure a tweet of the stream must be to count.
//!
//! A text that someone sends to be scored has a fair chance of being relevant; a tweet in a stream has almost
//! none. So the threshold is raised, in log-odds, by two doubts.

use super::{Crowd, Seed};
use crate::matching::knob;
use crate::matching::model::{logit, sigmoid};

pub fn threshold(threshold: f32, seed: &Seed, crowd: Option<&Crowd>) -> f32 {
    let on_story = crowd.map_or(0.0, |crowd| crowd.total.say.total / crowd.heard) + 1.0;
    let rarity = (knob!("SHARE", 0.01) * seed.pool_size / on_story).ln().max(0.0);
    let uncovered = (knob!("COV", 0.6) - crowd.map_or(0.0, |crowd| crowd.coverage)).max(0.0);
    let doubt = (knob!("RAR", 0.2) * rarity + knob!("UNC", 20.0) * uncovered).min(knob!("MOST", 5.0));
    sigmoid(logit(threshold) + doubt).max(threshold)
}
