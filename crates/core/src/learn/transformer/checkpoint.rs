//! Reading a `BertModel` as Hugging Face's transformers saves it.

use bytes::Bytes;
use rten_tensor::prelude::*;
use safetensors::{Dtype, SafeTensorError, SafeTensors};
use serde::Deserialize;

use super::Transformer;
use super::affine::Affine;
use super::layer::Layer;
use crate::learn::matrix::rows_of;
use crate::learn::vector::add_scaled;

#[derive(Debug, thiserror::Error)]
pub enum UnfitCheckpoint {
    #[error("config.json: {0}")]
    Config(#[from] serde_json::Error),
    #[error("config.json describes no BERT model with GELU")]
    NotBert,
    #[error(transparent)]
    Tensors(#[from] SafeTensorError),
    #[error("`{0}` is not of 32-bit floats in the shape that config.json gives")]
    Shape(String),
}

#[derive(Deserialize)]
struct Config {
    model_type: String,
    hidden_act: String,
    hidden_size: usize,
    intermediate_size: usize,
    num_attention_heads: usize,
    num_hidden_layers: usize,
    vocab_size: usize,
    max_position_embeddings: usize,
    type_vocab_size: usize,
}

struct Tensors<'a>(SafeTensors<'a>);

impl<'a> Tensors<'a> {
    fn bytes(&self, name: &str, shape: &[usize]) -> Result<&'a [u8], UnfitCheckpoint> {
        let tensor = self.0.tensor(name)?;
        let fits = tensor.dtype() == Dtype::F32 && tensor.shape() == shape && !shape.contains(&0);
        fits.then(|| tensor.data()).ok_or_else(|| UnfitCheckpoint::Shape(name.into()))
    }

    fn values(&self, name: &str, shape: &[usize]) -> Result<Vec<f32>, UnfitCheckpoint> {
        Ok(floats(self.bytes(name, shape)?).collect())
    }

    fn norm(&self, name: &str, width: usize) -> Result<Affine, UnfitCheckpoint> {
        let part = |part| self.values(&format!("{name}.LayerNorm.{part}"), &[width]);
        Ok(Affine { weights: part("weight")?, bias: part("bias")? })
    }

    /// The layers of these names side by side. A checkpoint has a row for each output.
    fn dense(&self, names: &[String], inputs: usize, outputs: usize) -> Result<Affine, UnfitCheckpoint> {
        let (mut weights, mut bias) = (Vec::new(), Vec::new());
        for name in names {
            weights.extend(self.values(&format!("{name}.weight"), &[outputs, inputs])?);
            bias.extend(self.values(&format!("{name}.bias"), &[outputs])?);
        }
        Ok(Affine { weights: rows_of(&weights, inputs).transposed().to_vec(), bias })
    }

    fn layer(&self, number: usize, config: &Config) -> Result<Layer, UnfitCheckpoint> {
        let (width, inner) = (config.hidden_size, config.intermediate_size);
        let name = |part: &str| format!("encoder.layer.{number}.{part}");
        let projections = ["query", "key", "value"].map(|part| name(&format!("attention.self.{part}")));
        Ok(Layer {
            project: self.dense(&projections, width, width)?,
            mix: self.dense(&[name("attention.output.dense")], width, width)?,
            first_norm: self.norm(&name("attention.output"), width)?,
            expand: self.dense(&[name("intermediate.dense")], width, inner)?,
            contract: self.dense(&[name("output.dense")], inner, width)?,
            second_norm: self.norm(&name("output"), width)?,
        })
    }
}

impl Transformer {
    /// Takes the bytes of `config.json` and of `model.safetensors`.
    pub fn read(config: &[u8], checkpoint: &Bytes) -> Result<Self, UnfitCheckpoint> {
        let config: Config = serde_json::from_slice(config)?;
        let (width, heads) = (config.hidden_size, config.num_attention_heads);
        if config.model_type != "bert" || config.hidden_act != "gelu" || width.checked_rem(heads) != Some(0) {
            return Err(UnfitCheckpoint::NotBert);
        }
        let tensors = Tensors(SafeTensors::deserialize(checkpoint)?);
        let table =
            |name: &str, rows| tensors.bytes(&format!("embeddings.{name}_embeddings.weight"), &[rows, width]);
        let mut positions = Vec::from_iter(floats(table("position", config.max_position_embeddings)?));
        // Every token is of the first type.
        let types = Vec::from_iter(floats(table("token_type", config.type_vocab_size)?));
        positions.chunks_mut(width).for_each(|position| add_scaled(position, 1.0, &types));
        Ok(Self {
            words: checkpoint.slice_ref(table("word", config.vocab_size)?),
            positions,
            norm: tensors.norm("embeddings", width)?,
            layers: (0..config.num_hidden_layers)
                .map(|at| tensors.layer(at, &config))
                .collect::<Result<_, _>>()?,
            heads,
        })
    }
}

pub fn floats(bytes: &[u8]) -> impl Iterator<Item = f32> {
    bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes)
}
