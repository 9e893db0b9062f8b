//! A BERT network in ONNX form.

use rten::{ModelOptions, NodeId};
use rten_tensor::NdTensor;
use rten_tensor::prelude::*;

use super::{EncoderError, failure};
use crate::learn::transformer::Tokens;
use crate::learn::vector::{add_scaled, normalize};

pub struct Onnx(rten::Model);

impl Onnx {
    pub fn read(network: Vec<u8>) -> Result<Self, EncoderError> {
        ModelOptions::with_all_ops().prepack_weights(true).load(network).map(Self).map_err(failure)
    }

    /// Each text runs alone: a quantised network scales its numbers by the whole batch, so in company a text
    /// would get a vector that depends on its neighbours.
    pub fn encode(&self, tokens: &Tokens) -> Result<Vec<f32>, EncoderError> {
        let input = |&node: &NodeId| {
            let values = match self.0.node_info(node).and_then(|info| info.name()) {
                Some("attention_mask") => vec![1; tokens.len()],
                Some("token_type_ids") => vec![0; tokens.len()],
                _ => tokens.iter().map(|token| token.cast_signed()).collect(),
            };
            (node, NdTensor::from_data([1, tokens.len()], values).into())
        };
        let inputs = self.0.input_ids().iter().map(input).collect();
        let output = self.0.output_ids().first().ok_or_else(|| failure("it has no output"))?;
        let [states] = self.0.run_n(inputs, [*output], None).map_err(failure)?;
        let states: NdTensor<f32, 3> = states.try_into().map_err(failure)?;
        let mut mean = vec![0.0; states.size(2)];
        states.into_data().chunks(mean.len().max(1)).for_each(|state| add_scaled(&mut mean, 1.0, state));
        normalize(&mut mean);
        Ok(mean)
    }
}
