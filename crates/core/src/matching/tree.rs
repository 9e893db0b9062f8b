//! A fitted alternating decision tree.

use serde::{Deserialize, Serialize};

use crate::text::Term;

/// A text's margin is the sum of all the prediction nodes that it reaches.
/// The root is node 0, and splitter `i` leads to node `2i + 1` without its term and to `2i + 2` with it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct AlternatingTree {
    pub root: f32,
    pub splitters: Vec<Splitter>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Splitter {
    /// The prediction node that it hangs from.
    pub parent: u8,
    pub term: Term,
    /// Without the term, and with it.
    pub predictions: [f32; 2],
}

impl AlternatingTree {
    pub fn margin(&self, terms: &[Term]) -> f32 {
        let (mut reached, mut margin) = (1_u32, self.root);
        for (index, splitter) in self.splitters.iter().enumerate() {
            if reached >> splitter.parent & 1 == 1 {
                let side = usize::from(terms.contains(&splitter.term));
                reached |= 1 << (2 * index + 1 + side);
                margin += splitter.predictions[side];
            }
        }
        margin
    }
}
