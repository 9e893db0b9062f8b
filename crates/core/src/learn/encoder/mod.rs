//! A sentence encoder: a BERT model whose mean output stands for a text's meaning.

mod bridge;
mod encoders;
mod onnx;
mod prose;

pub use bridge::Bridge;
pub use encoders::{Encoders, Supplier, is_multilingual, knows};

use bytes::Bytes;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use tokenizers::{EncodeOptions, Override, Tokenizer, TruncationParams};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use self::onnx::Onnx;
use super::transformer::{Tokens, Transformer};

/// The length at which MiniLM was trained: about a hundred words.
const MAX_TOKENS: usize = 128;

/// Texts handed to the threads at once. Another caller waits for no more than these.
const BATCH: usize = 8;

/// A checkpoint is known by this much of its end, where the layers are. The words before them stay on disk.
const HASHED_BYTES: usize = 32 << 20;

#[derive(Debug, thiserror::Error)]
pub enum EncoderError {
    #[error("tokenizer.json is not a WordPiece or Unigram tokenizer: {0}")]
    Tokenizer(String),
    #[error("the network does not run as a BERT sentence encoder: {0}")]
    Network(String),
}

/// A hash of an encoder's files. Vectors of different encoders cannot be compared, whatever their names.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct EncoderId(pub i64);

/// A text's meaning, as a vector of length one.
#[derive(Debug, Clone, PartialEq)]
pub struct Embedding {
    pub encoder: EncoderId,
    pub vector: Vec<f32>,
}

pub struct Encoder {
    id: EncoderId,
    tokenizer: Tokenizer,
    network: Network,
}

enum Network {
    Onnx(Box<Onnx>),
    Trainable(Transformer),
}

impl Encoder {
    /// Takes the bytes of a `tokenizer.json` and of an ONNX file.
    pub fn of_onnx(tokenizer: &[u8], network: Vec<u8>) -> Result<Self, EncoderError> {
        let hash = xxh3_64_with_seed(&network, xxh3_64(tokenizer));
        Self::new(hash, tokenizer, || Onnx::read(network).map(Box::new).map(Network::Onnx))
    }

    /// Takes the bytes of a `tokenizer.json`, a `config.json` and a `model.safetensors`.
    pub fn of_checkpoint(tokenizer: &[u8], config: &[u8], checkpoint: &Bytes) -> Result<Self, EncoderError> {
        let hash = xxh3_64_with_seed(
            &checkpoint[checkpoint.len().saturating_sub(HASHED_BYTES)..],
            xxh3_64(tokenizer),
        );
        Self::new(hash, tokenizer, || {
            Transformer::read(config, checkpoint).map(Network::Trainable).map_err(failure)
        })
    }

    /// Proves that it runs.
    fn new(
        hash: u64,
        tokenizer: &[u8],
        network: impl FnOnce() -> Result<Network, EncoderError>,
    ) -> Result<Self, EncoderError> {
        let tokenizer = tokenizers::from_bytes(tokenizer).map_err(untokenizable)?;
        let encoder = Self { id: EncoderId(hash.cast_signed()), tokenizer, network: network()? };
        encoder.encode(&["A first sentence."])?;
        Ok(encoder)
    }

    pub fn id(&self) -> EncoderId {
        self.id
    }

    /// `None` for one in ONNX form.
    pub fn trainable(&self) -> Option<&Transformer> {
        match &self.network {
            Network::Trainable(transformer) => Some(transformer),
            Network::Onnx(_) => None,
        }
    }

    /// The model's own vector for each text.
    pub fn encode(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>, EncoderError> {
        self.map_batches(texts, |batch| match &self.network {
            Network::Onnx(onnx) => batch.par_iter().map(|tokens| onnx.encode(tokens)).collect(),
            Network::Trainable(transformer) => Ok(transformer.encode(batch)),
        })
    }

    /// Gives `run` the texts' word pieces, a few texts at a time, on the threads that networks run on.
    pub fn map_batches<T: Send>(
        &self,
        texts: &[&str],
        run: impl Fn(&[&Tokens]) -> Result<Vec<T>, EncoderError> + Sync,
    ) -> Result<Vec<T>, EncoderError> {
        let mut results = Vec::with_capacity(texts.len());
        for batch in texts.chunks(BATCH) {
            let batch = batch.iter().map(|text| self.tokens(text)).collect::<Result<Vec<_>, _>>()?;
            results.extend(rten::thread_pool().run(|| run(&Vec::from_iter(&batch)))?);
        }
        Ok(results)
    }

    /// Of the text as prose.
    pub fn tokens(&self, text: &str) -> Result<Tokens, EncoderError> {
        let (mut options, mut truncation) = (EncodeOptions::default(), TruncationParams::default());
        truncation.max_length = MAX_TOKENS;
        (options.truncation, options.padding) = (truncation.into(), Override::Off);
        // A post that holds "[SEP]" means those five characters.
        options.encode_special_tokens = true;
        let encodings =
            self.tokenizer.encode(prose::of(text).as_str(), &options).wait().map_err(untokenizable)?;
        let tokens = encodings.iter().flat_map(|encoding| encoding.ids()).copied().collect();
        let is_readable = self.trainable().is_none_or(|transformer| transformer.reads(&tokens));
        is_readable.then_some(tokens).ok_or_else(|| failure("the tokenizer is another model's"))
    }
}

fn untokenizable(cause: impl ToString) -> EncoderError {
    EncoderError::Tokenizer(cause.to_string())
}

fn failure(cause: impl ToString) -> EncoderError {
    EncoderError::Network(cause.to_string())
}
