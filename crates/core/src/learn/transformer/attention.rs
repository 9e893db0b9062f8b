//! Self-attention within one text. A row of `projected` is a token's query, key and value, each split among the heads.

use rten_simd::SimdOp;
use rten_tensor::Matrix;
use rten_vecmath::Softmax;

use super::Shape;
use crate::learn::matrix::{product, rows_of};
use crate::learn::vector::{dot, scale};

/// For each head, how much each token attends to each.
pub type Attention = Vec<Vec<f32>>;

/// Some columns of a text's rows.
struct Head {
    start: usize,
    size: usize,
    width: usize,
}

impl Head {
    fn all(shape: &Shape) -> impl Iterator<Item = Self> {
        let size = shape.width / shape.heads;
        (0..shape.heads).map(move |head| Self { start: head * size, size, width: shape.width })
    }

    /// Its queries, keys and values.
    fn parts<'a>(&self, projected: &'a [f32]) -> [Matrix<'a, f32>; 3] {
        [0, 1, 2].map(|part| self.of(&projected[part * self.width..], projected.len(), 3 * self.width))
    }

    fn of<'a>(&self, values: &'a [f32], total: usize, columns: usize) -> Matrix<'a, f32> {
        Matrix::from_slice_with_strides([total / columns, self.size], &values[self.start..], [columns, 1])
            .expect("a head lies within its rows")
    }

    fn write(&self, own: &[f32], values: &mut [f32], columns: usize) {
        for (row, own) in values.chunks_mut(columns).zip(own.chunks(self.size)) {
            row[self.start..][..self.size].copy_from_slice(own);
        }
    }

    fn damping(&self) -> f32 {
        1.0 / (self.size as f32).sqrt()
    }
}

pub fn forward(projected: &[f32], shape: &Shape) -> (Vec<f32>, Attention) {
    let tokens = projected.len() / (3 * shape.width);
    let mut mixed = vec![0.0; tokens * shape.width];
    let attend = |head: Head| {
        let [queries, keys, values] = head.parts(projected);
        let mut weights = product(queries, keys.transposed());
        scale(&mut weights, head.damping());
        for row in weights.chunks_mut(tokens) {
            Softmax::new_mut(row).dispatch();
        }
        head.write(&product(rows_of(&weights, tokens), values), &mut mixed, shape.width);
        weights
    };
    let attention = Head::all(shape).map(attend).collect();
    (mixed, attention)
}

pub fn backward(projected: &[f32], attention: &Attention, slopes: &[f32], shape: &Shape) -> Vec<f32> {
    let (tokens, mut of_projected) = (slopes.len() / shape.width, vec![0.0; projected.len()]);
    for (head, weights) in Head::all(shape).zip(attention) {
        let ([queries, keys, values], slopes) =
            (head.parts(projected), head.of(slopes, slopes.len(), shape.width));
        let mut of_scores = product(slopes, values.transposed());
        for (row, weights) in of_scores.chunks_mut(tokens).zip(weights.chunks(tokens)) {
            let mean = dot(row, weights);
            row.iter_mut()
                .zip(weights)
                .for_each(|(slope, weight)| *slope = (*slope - mean) * weight * head.damping());
        }
        let of_scores = rows_of(&of_scores, tokens);
        let parts = [
            product(of_scores, keys),
            product(of_scores.transposed(), queries),
            product(rows_of(weights, tokens).transposed(), slopes),
        ];
        for (at, part) in parts.iter().enumerate() {
            head.write(part, &mut of_projected[at * shape.width..], 3 * shape.width);
        }
    }
    of_projected
}
