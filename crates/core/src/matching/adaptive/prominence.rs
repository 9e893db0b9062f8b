//! How much of an article each of its terms is.

use super::candidate::Candidate;
use crate::learn::vector::normalize;
use crate::matching::uses::Uses;

/// From this many distinct linking tweets on, they weigh as much as the title.
const FULL_LINKING: f32 = 3.0;

/// A unit vector in which title, lead, body and linking tweets each have a share, however long they are.
pub fn prominence(candidates: &[Candidate], rarities: &[f32], linking: usize) -> Vec<f32> {
    let damped = |count: u32| if count > 1 { 1.0 + (count as f32).ln() } else { count as f32 };
    let mut blend = Blend::new(candidates, rarities);
    blend.add(1.0, |uses| f32::from(uses.in_title));
    blend.add(0.5, |uses| f32::from(uses.in_lead));
    blend.add(1.0, |uses| damped(uses.in_body));
    blend.add(linking_share(linking), |uses| uses.in_linking as f32);
    unit(blend.sum)
}

/// As `prominence`, but repeats count in full, so that the few words that name the story stand out.
pub fn insistence(candidates: &[Candidate], rarities: &[f32], linking: usize) -> Vec<f32> {
    let mut blend = Blend::new(candidates, rarities);
    blend.add(1.0, |uses| f32::from(uses.in_title));
    blend.add(1.0, |uses| uses.in_body as f32);
    blend.add(linking_share(linking), |uses| (uses.in_linking as f32 - 0.5).max(0.0));
    unit(blend.sum)
}

fn linking_share(linking: usize) -> f32 {
    (linking as f32 / FULL_LINKING).min(1.0)
}

struct Blend<'a> {
    candidates: &'a [Candidate],
    rarities: &'a [f32],
    sum: Vec<f32>,
}

impl<'a> Blend<'a> {
    fn new(candidates: &'a [Candidate], rarities: &'a [f32]) -> Self {
        Self { candidates, rarities, sum: vec![0.0; candidates.len()] }
    }

    fn add(&mut self, share: f32, count: impl Fn(Uses) -> f32) {
        let part = self
            .candidates
            .iter()
            .zip(self.rarities)
            .map(|(candidate, rarity)| count(candidate.uses) * rarity);
        self.sum.iter_mut().zip(unit(part.collect())).for_each(|(sum, value)| *sum += share * value);
    }
}

pub fn unit(mut vector: Vec<f32>) -> Vec<f32> {
    normalize(&mut vector);
    vector
}
