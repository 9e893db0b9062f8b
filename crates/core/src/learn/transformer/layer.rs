//! One layer: attention, then a network on each token. Each is added to its input and normalised.

use std::f32::consts::{FRAC_1_SQRT_2, TAU};

use rayon::prelude::*;
use rten_simd::SimdUnaryOp;
use rten_vecmath::{Erf, Exp, Gelu};
use serde::{Deserialize, Serialize};

use super::Shape;
use super::affine::{Affine, Standardized};
use super::attention::{self, Attention};
use crate::learn::vector::add_scaled;

/// Values that a thread takes at once.
const CHUNK: usize = 8192;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Layer {
    /// To the query, the key and the value at once.
    pub project: Affine,
    pub mix: Affine,
    pub first_norm: Affine,
    pub expand: Affine,
    pub contract: Affine,
    pub second_norm: Affine,
}

/// What the way back needs of the way forward.
pub struct Trace {
    input: Vec<f32>,
    projected: Vec<f32>,
    attention: Vec<Attention>,
    mixed: Vec<f32>,
    first: Standardized,
    middle: Vec<f32>,
    expanded: Vec<f32>,
    activated: Vec<f32>,
    second: Standardized,
}

impl Layer {
    pub fn parts_mut(&mut self) -> [&mut Affine; 6] {
        let Self { project, mix, first_norm, expand, contract, second_norm } = self;
        [project, mix, first_norm, expand, contract, second_norm]
    }

    pub(super) fn forward(&self, input: Vec<f32>, shape: &Shape) -> (Vec<f32>, Trace) {
        let projected = self.project.dense(&input);
        let texts = shape.texts(&projected, 3 * shape.width);
        let (mixed, attention): (Vec<_>, _) =
            texts.par_iter().map(|text| attention::forward(text, shape)).unzip();
        let mixed = mixed.concat();
        let (middle, first) = self.first_norm.normalize(sum(self.mix.dense(&mixed), &input));

        let expanded = self.expand.dense(&middle);
        let mut activated = expanded.clone();
        activated.par_chunks_mut(CHUNK).for_each(|values| Gelu {}.map_mut(values));
        let (output, second) = self.second_norm.normalize(sum(self.contract.dense(&activated), &middle));
        (output, Trace { input, projected, attention, mixed, first, middle, expanded, activated, second })
    }

    pub(super) fn backward(
        &self,
        trace: &Trace,
        slopes: Vec<f32>,
        shape: &Shape,
        gradient: &mut Self,
    ) -> Vec<f32> {
        let slopes = self.second_norm.normalize_back(&trace.second, slopes, &mut gradient.second_norm);
        let mut inner = self.contract.dense_back(&trace.activated, &slopes, &mut gradient.contract);
        inner.par_chunks_mut(CHUNK).zip(trace.expanded.par_chunks(CHUNK)).for_each(gelu_back);
        let slopes = sum(self.expand.dense_back(&trace.middle, &inner, &mut gradient.expand), &slopes);

        let slopes = self.first_norm.normalize_back(&trace.first, slopes, &mut gradient.first_norm);
        let of_mixed = self.mix.dense_back(&trace.mixed, &slopes, &mut gradient.mix);
        let texts = (
            shape.texts(&trace.projected, 3 * shape.width),
            &trace.attention,
            shape.texts(&of_mixed, shape.width),
        );
        let of_projected: Vec<_> = texts
            .into_par_iter()
            .map(|(projected, attention, slopes)| attention::backward(projected, attention, slopes, shape))
            .collect();
        sum(self.project.dense_back(&trace.input, &of_projected.concat(), &mut gradient.project), &slopes)
    }
}

fn sum(mut values: Vec<f32>, more: &[f32]) -> Vec<f32> {
    add_scaled(&mut values, 1.0, more);
    values
}

/// GELU's slope is the normal distribution, plus the input times its density.
fn gelu_back((slopes, inputs): (&mut [f32], &[f32])) {
    let mut errors = Vec::from_iter(inputs.iter().map(|input| input * FRAC_1_SQRT_2));
    let mut densities = Vec::from_iter(inputs.iter().map(|input| (-0.5 * input * input).max(-30.0)));
    Erf {}.map_mut(&mut errors);
    Exp {}.map_mut(&mut densities);
    for (((slope, input), error), density) in slopes.iter_mut().zip(inputs).zip(errors).zip(densities) {
        *slope *= 0.5 + 0.5 * error + input * density / TAU.sqrt();
    }
}
