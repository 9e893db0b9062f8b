//! An alternating decision tree (Freund and Mason, 1999), as in section 4.3. The score is its margin, squashed.

use std::collections::BTreeSet;

use super::Examples;
use crate::matching::model::{Model, Rule};
use crate::matching::profile::Profile;
use crate::matching::tree::{AlternatingTree, Splitter};
use crate::text::Term;

/// The default of WEKA, which the paper uses.
const ROUNDS: usize = 10;

struct Sample<'a> {
    features: &'a [u32],
    relevant: bool,
    weight: f32,
    /// A bit for each prediction node that it reaches.
    reached: u32,
}

/// The weight of the irrelevant samples and that of the relevant ones.
type Weights = [f32; 2];

pub fn adtree(examples: &Examples) -> Model {
    let sample = |features, relevant| Sample { features, relevant, weight: 1.0, reached: 1 };
    let mut samples: Vec<_> = examples.rows.iter().map(|row| sample(row.as_slice(), true)).collect();
    samples.extend((0..examples.artificial_negatives()).map(|_| sample(&[], false)));
    let mut tree = AlternatingTree { root: predict(&mut samples, 0), splitters: Vec::new() };
    for round in 0..ROUNDS {
        let splits = (0..=2 * round).filter_map(|node| best_split(&samples, node, examples.features.len()));
        let Some((_, parent, feature)) = splits.min_by(|a, b| a.0.total_cmp(&b.0)) else { break };
        for sample in samples.iter_mut().filter(|sample| sample.reaches(parent)) {
            sample.reached |= 1 << (2 * round + 1 + usize::from(sample.features.contains(&(feature as u32))));
        }
        let predictions = [1, 2].map(|side| predict(&mut samples, 2 * round + side));
        tree.splitters.push(Splitter {
            parent: parent as u8,
            term: examples.features[feature].0,
            predictions,
        });
    }
    let asked: BTreeSet<Term> = tree.splitters.iter().map(|splitter| splitter.term).collect();
    Model { profile: Profile::new(asked.into_iter().map(|term| (term, 1.0))), rule: Rule::Tree(tree) }
}

impl Sample<'_> {
    fn reaches(&self, node: usize) -> bool {
        self.reached >> node & 1 == 1
    }
}

fn weights_at(samples: &[Sample], node: usize) -> Weights {
    let mut weights = [0.0; 2];
    for sample in samples.iter().filter(|sample| sample.reaches(node)) {
        weights[usize::from(sample.relevant)] += sample.weight;
    }
    weights
}

/// The value of a new prediction node. Its samples then weigh less where it is right, and more where it is wrong.
fn predict(samples: &mut [Sample], node: usize) -> f32 {
    let [irrelevant, relevant] = weights_at(samples, node);
    let prediction = ((relevant + 1.0) / (irrelevant + 1.0)).ln() / 2.0;
    for sample in samples.iter_mut().filter(|sample| sample.reaches(node)) {
        sample.weight *= if sample.relevant { -prediction } else { prediction }.exp();
    }
    prediction
}

/// The lowest Z of Freund and Mason under `node`, less a constant, with the node and the feature that give it.
fn best_split(samples: &[Sample], node: usize, features: usize) -> Option<(f32, usize, usize)> {
    let mut with: Vec<Weights> = vec![[0.0; 2]; features];
    for sample in samples.iter().filter(|sample| sample.reaches(node)) {
        sample
            .features
            .iter()
            .for_each(|&at| with[at as usize][usize::from(sample.relevant)] += sample.weight);
    }
    let all = weights_at(samples, node);
    let impurity = |[irrelevant, relevant]: Weights| 2.0 * ((irrelevant + 1.0) * (relevant + 1.0)).sqrt();
    let z = |with: Weights| impurity(with) + impurity([all[0] - with[0], all[1] - with[1]]) - all[0] - all[1];
    let present = with.into_iter().enumerate().filter(|(_, with)| with[0] + with[1] > 0.0);
    present.map(|(feature, with)| (z(with), node, feature)).min_by(|a, b| a.0.total_cmp(&b.0))
}
