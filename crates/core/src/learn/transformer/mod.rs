//! BERT (Devlin et al., 2019) with its gradients, so that its layers can be trained.
//!
//! The products and the curves are rten's. The texts of a batch lie end to end without padding, so a text's result does
//! not depend on its company.

mod affine;
mod attention;
mod checkpoint;
mod layer;
#[cfg(test)]
mod tests;
mod tuning;

pub use checkpoint::UnfitCheckpoint;
pub use tuning::{Example, Tuned};

use bytes::Bytes;

use self::affine::Affine;
use self::layer::Layer;
use super::vector::{add_scaled, normalize};

/// A text's word pieces.
pub type Tokens = Vec<u32>;

pub struct Transformer {
    /// A vector for each word piece, as the checkpoint has them. Most are never read.
    words: Bytes,
    /// A vector for each position in a text.
    positions: Vec<f32>,
    norm: Affine,
    layers: Vec<Layer>,
    heads: usize,
}

/// How the rows of a batch's states are laid out.
struct Shape {
    /// Of each text.
    lengths: Vec<usize>,
    width: usize,
    heads: usize,
}

impl Transformer {
    /// The mean of each text's last states, at length one.
    pub fn encode(&self, texts: &[&Tokens]) -> Vec<Vec<f32>> {
        self.encode_with(&[], texts)
    }

    /// `top` takes the place of as many of the last layers.
    fn encode_with(&self, top: &[Layer], texts: &[&Tokens]) -> Vec<Vec<f32>> {
        let (shape, states) = self.below(top.len(), texts);
        let states = top.iter().fold(states, |states, layer| layer.forward(states, &shape).0);
        let mut sums = shape.sums(&states);
        sums.iter_mut().for_each(|sum| normalize(sum));
        sums
    }

    /// The states that enter the last `top` layers.
    fn below(&self, top: usize, texts: &[&Tokens]) -> (Shape, Vec<f32>) {
        let width = self.norm.bias.len();
        let shape =
            Shape { lengths: texts.iter().map(|text| text.len()).collect(), width, heads: self.heads };
        let mut states = Vec::with_capacity(shape.lengths.iter().sum::<usize>() * width);
        for (&token, position) in texts.iter().flat_map(|text| text.iter().zip(self.positions.chunks(width)))
        {
            let word = checkpoint::floats(&self.words[4 * width * token as usize..][..4 * width]);
            states.extend(word.zip(position).map(|(word, position)| word + position));
        }
        let (states, layers) = (self.norm.normalize(states).0, &self.layers[..self.layers.len() - top]);
        let states = layers.iter().fold(states, |states, layer| layer.forward(states, &shape).0);
        (shape, states)
    }

    /// Whether it has a vector for each of these word pieces and positions.
    pub fn reads(&self, text: &Tokens) -> bool {
        let width = self.norm.bias.len();
        (1..=self.positions.len() / width).contains(&text.len())
            && text.iter().all(|&token| (token as usize) < self.words.len() / (4 * width))
    }
}

impl Shape {
    /// Each text's rows of `values`, which have `columns` each.
    fn texts<'a>(&self, mut values: &'a [f32], columns: usize) -> Vec<&'a [f32]> {
        self.lengths.iter().filter_map(|length| values.split_off(..length * columns)).collect()
    }

    fn sums(&self, states: &[f32]) -> Vec<Vec<f32>> {
        let sum = |text: &[f32]| {
            let mut sum = vec![0.0; self.width];
            text.chunks(self.width).for_each(|state| add_scaled(&mut sum, 1.0, state));
            sum
        };
        self.texts(states, self.width).into_iter().map(sum).collect()
    }
}
