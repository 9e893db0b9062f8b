//! The paper's textual similarity (section 4.5): the cosine between a text and all the examples as one document.

use super::Examples;
use crate::matching::model::{Model, Rule};
use crate::matching::profile::Profile;

pub fn similarity(examples: &Examples) -> Model {
    let damped = |count: f32| 1.0 + count.ln();
    let length = examples.weigh(damped).map(|(_, weight)| weight * weight).sum::<f32>().sqrt();
    Model { profile: Profile::new(examples.weigh(|count| damped(count) / length)), rule: Rule::Cosine }
}
