//! Turns the multilingual encoder's vectors into the English encoder's space, so that one set of weights serves both.
//!
//! It is the rotation that brings the two closest on English texts: the orthogonal Procrustes problem (Schönemann, 1966).
//! A rotation keeps the cosines among the multilingual vectors, which a regression would inflate.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::{Encoder, EncoderError, EncoderId};
use crate::learn::matrix::{product, rows_of};
use crate::learn::vector::{add_scaled, dot, normalize, scale};

/// Each makes the weakest direction half as strong again, until all are of length one.
const ITERATIONS: usize = 60;

/// A rotation's values lie between -1 and 1.
const STEPS: f32 = 8000.0;

#[derive(Serialize, Deserialize)]
pub struct Bridge {
    pub from: EncoderId,
    pub to: EncoderId,
    from_mean: Vec<f32>,
    to_mean: Vec<f32>,
    /// In steps, with a row for each dimension of `from`.
    rotation: Vec<i16>,
}

impl Bridge {
    /// Written by `newsecho models bridge`.
    pub(super) fn built_in() -> Option<&'static Self> {
        static OPENED: LazyLock<Option<Bridge>> = LazyLock::new(|| {
            postcard::from_bytes(include_bytes!("../../../assets/encoder/bridge.postcard")).ok()
        });
        OPENED.as_ref()
    }

    /// `texts` are in English, and many more than a vector has dimensions.
    pub fn fit(from: &Encoder, to: &Encoder, texts: &[&str]) -> Result<Self, EncoderError> {
        Ok(Self::between((from.id(), from.encode(texts)?), (to.id(), to.encode(texts)?)))
    }

    fn between(
        (from, sources): (EncoderId, Vec<Vec<f32>>),
        (to, targets): (EncoderId, Vec<Vec<f32>>),
    ) -> Self {
        let ((from_mean, sources), (to_mean, targets)) = (centred(sources), centred(targets));
        let columns = to_mean.len();
        let mut rotation =
            product(rows_of(&sources, from_mean.len()).transposed(), rows_of(&targets, columns));
        normalize(&mut rotation);
        // Newton and Schulz's iteration finds the nearest rotation with products alone.
        for _ in 0..ITERATIONS {
            let matrix = rows_of(&rotation, columns);
            let cubed = product(matrix, rows_of(&product(matrix.transposed(), matrix), columns));
            scale(&mut rotation, 1.5);
            add_scaled(&mut rotation, -0.5, &cubed);
        }
        let rotation = rotation.into_iter().map(|value| (value * STEPS).round() as i16).collect();
        Self { from, to, from_mean, to_mean, rotation }
    }

    pub(super) fn carry(&self, vector: &[f32]) -> Vec<f32> {
        let mut carried = self.to_mean.clone();
        for ((value, mean), row) in
            vector.iter().zip(&self.from_mean).zip(self.rotation.chunks(carried.len()))
        {
            let factor = (value - mean) / STEPS;
            carried.iter_mut().zip(row).for_each(|(sum, &steps)| *sum += factor * f32::from(steps));
        }
        normalize(&mut carried);
        carried
    }

    /// The mean cosine between what the two encoders make of the same texts.
    pub fn agreement(&self, from: &Encoder, to: &Encoder, texts: &[&str]) -> Result<f32, EncoderError> {
        let pairs = from.encode(texts)?.into_iter().zip(to.encode(texts)?);
        Ok(pairs.map(|(source, target)| dot(&self.carry(&source), &target)).sum::<f32>() / texts.len() as f32)
    }
}

/// The mean, and the vectors less it, end to end.
fn centred(mut vectors: Vec<Vec<f32>>) -> (Vec<f32>, Vec<f32>) {
    let mut mean = vec![0.0; vectors.first().map_or(0, Vec::len)];
    vectors.iter().for_each(|vector| add_scaled(&mut mean, 1.0 / vectors.len() as f32, vector));
    vectors.iter_mut().for_each(|vector| add_scaled(vector, -1.0, &mean));
    (mean, vectors.concat())
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    #[test]
    fn a_rotation_is_found_from_examples_of_it() {
        let mut random = crate::learn::seeded();
        let mut sources =
            Vec::from_iter((0..40).map(|_| Vec::from_iter((0..3).map(|_| random.random_range(-1.0..1.0)))));
        sources.iter_mut().for_each(|source| normalize(source));
        let turned = |vector: &Vec<f32>| vec![-vector[1], vector[2], vector[0]];
        let unseen = sources.split_off(30);
        let targets = sources.iter().map(turned).collect();
        let bridge = Bridge::between((EncoderId(1), sources), (EncoderId(2), targets));
        assert!(unseen.iter().all(|vector| dot(&bridge.carry(vector), &turned(vector)) > 0.999));
    }
}
